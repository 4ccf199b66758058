//! One part of a kata: what it is about, its points, its checks and its rules.

use super::check::{Calls, Check, Function, Hook};
use crate::text::rounded;
use serde::Deserialize;

/// A piece of a kata that earns points of its own.
#[derive(Clone)]
pub struct Part {
    pub id: String,
    pub points: f64,
    pub extra: bool,
    /// In a student's copy, the weight of the hidden checks that were taken out.
    pub(crate) withheld_weight: f64,
    pub(crate) subject: Subject,
    /// The file that holds its work.
    pub(crate) file: String,
    /// The functions that get stand-ins, with those that they use in turn.
    pub(crate) helpers: Vec<Helper>,
    /// Says whether a caller's arguments are valid.
    pub(crate) accepts: Option<Hook>,
    pub(crate) hints: Vec<String>,
    pub bugs: Vec<PlantedBug>,
    pub(crate) checks: Vec<Check>,
    pub(crate) rules: Vec<Rule>,
}

/// What a part grades.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    /// The function that has the part's id as its name.
    Function,
    /// The student's code as a whole, which it shares with the other parts.
    AllCode,
    /// The student's own tests of a function.
    Tests { of: String },
    /// A file that a person marks.
    Manual,
    /// The student's code, which a person marks.
    MarkedCode,
}

/// A function that a part may call, and that gets a stand-in.
#[derive(Clone)]
pub struct Helper {
    pub function: Function,
    /// The `accepts` of the helper's own part.
    pub accepts: Option<Hook>,
    pub is_given: bool,
}

impl Part {
    /// The points that checks of this total weight earn.
    pub fn points_for(&self, weight: f64) -> f64 {
        let total = self.checks.iter().map(|check| check.weight).sum::<f64>() + self.withheld_weight;
        self.points * weight / total
    }

    /// What this copy of the kata can award.
    pub fn public_points(&self) -> f64 {
        if self.is_manual() {
            return rounded(self.points);
        }
        let weight = self.checks.iter().map(|check| check.weight).sum();
        rounded(self.points_for(weight))
    }

    /// Whether this is a student's copy of a part whose checks are all hidden, so that nothing here can judge it.
    pub(crate) fn is_withheld(&self) -> bool {
        self.checks.is_empty() && !self.is_manual()
    }

    /// Whether a person marks the part.
    pub fn is_manual(&self) -> bool {
        matches!(self.subject, Subject::Manual | Subject::MarkedCode)
    }

    /// The file that a person marks, if that is no code.
    pub(crate) fn document(&self) -> Option<&str> {
        (self.subject == Subject::Manual).then_some(&self.file)
    }

    pub(crate) fn helper_names(&self) -> Vec<String> {
        self.helpers.iter().map(|helper| helper.function.name().to_owned()).collect()
    }

    pub(crate) fn uses(&self, function: &str) -> bool {
        self.helpers.iter().any(|helper| helper.function.name() == function)
    }

    /// The checks that call a function with cases.
    pub(crate) fn calls(&self) -> impl Iterator<Item = (&Check, &Calls)> {
        self.checks.iter().filter_map(|check| Some((check, check.calls()?)))
    }
}

/// A bug planted in a skeleton, known by the code that shows that it is still there.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlantedBug {
    pub code: String,
    /// The right code in its place. A bug inside a loop may need none: it is moved out of the loop.
    pub fix: Option<String>,
    #[serde(default)]
    pub inside_loop: bool,
    pub hints: Vec<String>,
}

/// A demand on how a part is written, whatever it returns.
#[derive(Clone)]
pub struct Rule {
    pub id: String,
    /// The share of its points that a part keeps when it breaks the rule.
    pub keeps: f64,
    pub kind: RuleKind,
    /// The kata's own advice to a student who breaks the rule.
    pub help: Option<String>,
}

/// What a rule asks for: one variant for each `kind` in `docs/kata-toml.md`.
#[derive(Clone, Debug)]
pub enum RuleKind {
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
