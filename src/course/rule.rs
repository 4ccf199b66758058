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
pub(crate) enum RuleKind {
    NoWords(Vec<String>),
    Methods { allow: Vec<String>, groups: Vec<MethodGroup> },
    Repair { original: String },
    Loop,
    Calls(Vec<String>),
    Imports(Vec<String>),
    AnotherWay { functions: Vec<String>, original: Option<String> },
}

impl RuleKind {
    /// The kind as [`Rule::demand`] shows it. A kind that `Demand` does not have is `Demand::NoWords(Vec::new())`.
    pub fn as_demand(&self) -> Demand {
        match self.clone() {
            RuleKind::NoWords(words) => Demand::NoWords(words),
            RuleKind::Methods { allow, groups } => Demand::Methods { allow, groups },
            RuleKind::Repair { original } => Demand::Repair { original },
            RuleKind::Loop => Demand::Loop,
            RuleKind::Calls(functions) => Demand::Calls(functions),
            RuleKind::Imports(functions) => Demand::Imports(functions),
            RuleKind::AnotherWay { functions, original } => Demand::AnotherWay { functions, original },
        }
    }

    /// The kind that a program means by a `Demand`.
    pub fn of_demand(demand: &Demand) -> RuleKind {
        match demand.clone() {
            Demand::NoWords(words) => RuleKind::NoWords(words),
            Demand::Methods { allow, groups } => RuleKind::Methods { allow, groups },
            Demand::Repair { original } => RuleKind::Repair { original },
            Demand::Loop => RuleKind::Loop,
            Demand::Calls(functions) => RuleKind::Calls(functions),
            Demand::Imports(functions) => RuleKind::Imports(functions),
            Demand::AnotherWay { functions, original } => RuleKind::AnotherWay { functions, original },
        }
    }
}

/// The kinds of rule in the released library. A program may match on all of them, so it gets no new variant.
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
