//! `kata.toml` as it is written. `docs/kata-toml.md` describes each key.

use serde::Deserialize;
use std::collections::BTreeMap;
use toml::Spanned;

pub const FORMAT: u32 = 1;

pub type Name = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    pub format: Spanned<u32>,
    pub title: String,
    pub order: Option<u32>,
    pub files: Spanned<Vec<Name>>,
    #[serde(default)]
    pub limits: Limits,
    pub repairs: Option<Repairs>,
    #[serde(default)]
    pub rule: Vec<Spanned<RuleEntry>>,
    pub part: Vec<PartEntry>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Limits {
    pub call_milliseconds: u32,
    pub part_seconds: u32,
    pub memory_megabytes: u32,
    pub output_kilobytes: u32,
    pub answer_kilobytes: u32,
    pub scripted_calls: u32,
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
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Repairs {
    pub points: f64,
    pub most: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RuleEntry {
    pub id: Name,
    pub kind: RuleKind,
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

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RuleKind {
    NoWords,
    Methods,
    Repair,
    Loop,
    Calls,
    Imports,
    AnotherWay,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub id: String,
    pub parts: Vec<String>,
    /// The share of its points that a part keeps when it breaks the rule.
    pub keeps: f64,
    pub demand: Demand,
}

#[derive(Clone, Debug)]
pub enum Demand {
    NoWords(Vec<String>),
    Methods { allow: Vec<String>, groups: Vec<MethodGroup> },
    Repair { original: String },
    Loop,
    Calls(Vec<String>),
    Imports(Vec<String>),
    AnotherWay { functions: Vec<String>, original: Option<String> },
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MethodGroup {
    Numbers,
    Conversions,
    Options,
    Rand,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PartEntry {
    pub id: Name,
    pub points: Spanned<f64>,
    #[serde(default)]
    pub extra: bool,
    #[serde(default)]
    pub withheld_weight: f64,
    pub manual: Option<String>,
    pub tests_of: Option<Name>,
    #[serde(default)]
    pub uses: Vec<Name>,
    pub accepts: Option<Name>,
    #[serde(default)]
    pub hints: Vec<String>,
    #[serde(default)]
    pub fault: Vec<Fault>,
    #[serde(default)]
    pub check: Vec<CheckEntry>,
}

/// A fault planted in a skeleton, known by the code that shows that it is still there.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fault {
    pub code: String,
    #[serde(default)]
    pub inside_loop: bool,
    pub hints: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CheckEntry {
    pub id: Name,
    pub title: String,
    pub kind: CheckKind,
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
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CheckKind {
    Examples,
    Reference,
    Property,
    Distribution,
    Dialogue,
    Tests,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Example {
    pub args: Option<Name>,
    pub returns: Option<Name>,
    #[serde(default)]
    pub typed: Vec<String>,
    #[serde(default)]
    pub script: BTreeMap<Name, Name>,
    pub times: Option<u32>,
}
