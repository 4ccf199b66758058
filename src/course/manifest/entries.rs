//! `kata.toml` as it is written. `docs/kata-toml.md` describes each key.

use crate::course::check::ProgramRun;
use crate::course::{MethodGroup, PlantedBug};
use serde::Deserialize;
use std::collections::BTreeMap;
use toml::Spanned;

/// The newest version of `kata.toml`. It adds packages to version 1, which this grader reads too.
pub const FORMAT: u32 = 2;

/// A string with its place in the file, so that an error can point at it.
pub type Name = Spanned<String>;

/// The whole file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    pub format: Spanned<u32>,
    pub title: String,
    pub order: Option<u32>,
    /// The share of its points that a part keeps when it is one small change from right.
    pub near_miss: Option<Spanned<f64>>,
    pub show_solutions: Option<bool>,
    pub files: Spanned<Vec<Name>>,
    #[serde(default)]
    pub limits: Limits,
    pub package: Option<PackageEntry>,
    pub repairs: Option<Repairs>,
    pub lints: Option<Spanned<LintsEntry>>,
    #[serde(default)]
    pub rule: Vec<RuleEntry>,
    pub part: Vec<PartEntry>,
}

/// `[package]`: what the code of a package may do, and which of its files students get.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct PackageEntry {
    pub threads: bool,
    pub r#unsafe: bool,
    pub hidden_files: Vec<Name>,
    pub public_files: Vec<Name>,
    pub original_file: Option<String>,
    pub tests_to_finish: BTreeMap<Name, Vec<String>>,
}

/// `[limits]`: how much time, memory and output a student's code may use.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Limits {
    pub call_milliseconds: u32,
    pub part_seconds: u32,
    pub memory_megabytes: u32,
    pub output_kilobytes: u32,
    pub answer_kilobytes: u32,
    pub scripted_calls: u32,
    pub compile_seconds: u32,
    pub compile_megabytes: u32,
}

impl Limits {
    pub(crate) fn memory_bytes(self) -> u64 {
        u64::from(self.memory_megabytes) << 20
    }
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            call_milliseconds: 1000,
            part_seconds: 20,
            memory_megabytes: 256,
            output_kilobytes: 256,
            answer_kilobytes: 512,
            scripted_calls: 25_000,
            compile_seconds: 6,
            compile_megabytes: 512,
        }
    }
}

/// `[repairs]`: what each repair of a small error costs, and the most that they cost together.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Repairs {
    pub points: f64,
    pub most: f64,
}

/// `[lints]`: what the warnings of clippy and rustfmt cost. Both are on, unless turned off.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LintsEntry {
    pub points: f64,
    pub most: f64,
    pub clippy: Option<bool>,
    pub rustfmt: Option<bool>,
    #[serde(default)]
    pub allow: Vec<Name>,
    #[serde(default)]
    pub deny: Vec<Name>,
}

/// One `[[rule]]`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RuleEntry {
    pub id: Name,
    pub kind: RuleKindName,
    pub parts: Vec<Name>,
    #[serde(default)]
    pub keeps: f64,
    /// The kata's own advice to a student who breaks the rule.
    pub help: Option<String>,
    pub words: Option<Vec<String>>,
    pub allow: Option<Vec<String>>,
    #[serde(default)]
    pub groups: Vec<MethodGroup>,
    pub original: Option<Name>,
    pub functions: Option<Vec<Name>>,
}

/// The `kind` of a `[[rule]]`.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RuleKindName {
    NoWords,
    Methods,
    Repair,
    Loop,
    Calls,
    Imports,
    AnotherWay,
}

/// One `[[part]]`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PartEntry {
    pub id: Name,
    pub points: Spanned<f64>,
    #[serde(default)]
    pub extra: bool,
    #[serde(default)]
    pub withheld_weight: f64,
    pub manual: Option<Manual>,
    pub tests_of: Option<Name>,
    /// The paths of the instructor's tests, each of which is a check.
    #[serde(default)]
    pub tests: Vec<Name>,
    #[serde(default)]
    pub hidden_tests: Vec<Name>,
    #[serde(default)]
    pub uses: Vec<Name>,
    pub accepts: Option<Name>,
    /// The constants of `given.rs` that name the values of each parameter, and of the result.
    #[serde(default)]
    pub names: BTreeMap<Name, Vec<Name>>,
    #[serde(default)]
    pub hints: Vec<String>,
    #[serde(default)]
    pub fault: Vec<PlantedBug>,
    #[serde(default)]
    pub check: Vec<CheckEntry>,
}

/// What a person marks.
#[derive(Deserialize)]
#[serde(untagged, expecting = "write the name of a file in quotes, or `true` for the code itself")]
pub enum Manual {
    File(String),
    Code(bool),
}

/// One `[[part.check]]`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CheckEntry {
    pub id: Name,
    pub title: String,
    pub kind: CheckKindName,
    pub weight: Option<Spanned<f64>>,
    #[serde(default)]
    pub hidden: bool,
    #[serde(default)]
    pub needs: Vec<Name>,
    #[serde(default)]
    pub examples: Vec<Spanned<Example>>,
    pub cases: Option<Name>,
    #[serde(default)]
    pub stand_ins: BTreeMap<Name, Name>,
    pub holds: Option<Name>,
    pub tally: Option<Name>,
    pub snapshot: Option<Name>,
    #[serde(default)]
    pub catches: Vec<Name>,
    #[serde(default)]
    pub tolerance: f64,
    #[serde(default)]
    pub silent: bool,
    #[serde(default)]
    pub picture: bool,
    #[serde(default)]
    pub run: Vec<Spanned<ProgramRun>>,
    #[serde(default)]
    pub allow: Vec<Name>,
    #[serde(default)]
    pub deny: Vec<Name>,
}

/// The `kind` of a `[[part.check]]`.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CheckKindName {
    Examples,
    Reference,
    Property,
    Distribution,
    Dialogue,
    Tests,
    Test,
    Compiles,
    Program,
    Clippy,
    Rustfmt,
}

impl CheckKindName {
    /// Whether a check of this kind calls a function with cases.
    pub fn has_cases(self) -> bool {
        match self {
            Self::Examples | Self::Reference | Self::Property | Self::Distribution | Self::Dialogue => true,
            Self::Tests | Self::Test | Self::Compiles | Self::Program | Self::Clippy | Self::Rustfmt => false,
        }
    }
}

/// One of a check's `examples`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Example {
    pub args: Option<Name>,
    pub returns: Option<Name>,
    /// `true`, or some words of the panic's message.
    pub panics: Option<Spanned<toml::Value>>,
    #[serde(default)]
    pub typed: Vec<String>,
    #[serde(default)]
    pub script: BTreeMap<Name, Name>,
    pub times: Option<u32>,
}
