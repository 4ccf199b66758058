//! One part of a kata: what it is about, its points and its checks.

use super::Check;
use crate::text::rounded;
use serde::Deserialize;

/// A piece of a kata that earns points of its own.
#[derive(Clone, Debug)]
pub struct Part {
    pub id: String,
    pub points: f64,
    pub extra: bool,
    /// In a student's copy, the weight of the hidden checks that were taken out.
    pub withheld_weight: f64,
    pub subject: Subject,
    /// The functions that get stand-ins, with those that they use in turn.
    pub uses: Vec<String>,
    /// The function in `checks.rs` that says whether a caller's arguments are valid.
    pub accepts: Option<String>,
    pub hints: Vec<String>,
    pub faults: Vec<PlantedBug>,
    pub checks: Vec<Check>,
}

/// What a part grades.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    /// The function that has the part's id as its name. In a package, the student's code as a whole.
    Function,
    /// The student's own tests of a function.
    Tests { of: String },
    /// A file that a person marks.
    Manual { file: String },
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
        matches!(self.subject, Subject::Manual { .. })
    }
}

/// A bug planted in a skeleton, known by the code that shows that it is still there.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlantedBug {
    pub code: String,
    #[serde(default)]
    pub inside_loop: bool,
    pub hints: Vec<String>,
}
