//! One rule of a kata, with its settings validated.

use serde::Deserialize;

/// A demand on how some parts are written, whatever they return.
#[derive(Clone, Debug)]
pub struct Rule {
    pub id: String,
    pub parts: Vec<String>,
    /// The share of its points that a part keeps when it breaks the rule.
    pub keeps: f64,
    pub demand: Demand,
}

/// What a rule asks for: one variant for each `kind` in `docs/kata-toml.md`.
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

/// A family of methods that a `methods` rule allows all at once.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MethodGroup {
    Numbers,
    Conversions,
    Options,
    Rand,
}
