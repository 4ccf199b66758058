//! The grader's scores that people have replaced with their own.

use super::field::Field;
use crate::result::{Grade, PartStatus};
use crate::text::rounded;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The grader's scores for one hand-in.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct AutomaticScores {
    pub(super) submission: String,
    total: f64,
    parts: BTreeMap<String, f64>,
}

/// What a mark replaced when it was given, or last confirmed.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct ScoreUnder {
    pub(super) automatic: f64,
    /// For an override, the sum of all other points that people had entered.
    pub(super) entered: f64,
}

impl AutomaticScores {
    pub(super) fn of(grade: &Grade, submission: &str) -> AutomaticScores {
        let parts = grade.parts.iter().filter(|part| part.status != PartStatus::Manual);
        AutomaticScores {
            submission: submission.to_owned(),
            total: grade.score,
            parts: parts.map(|part| (part.id.clone(), part.score)).collect(),
        }
    }

    /// The score that a mark in this field replaces, if it replaces one.
    pub(super) fn under(&self, field: &Field) -> Option<f64> {
        match field {
            Field::Override => Some(self.total),
            Field::Part(id) => self.parts.get(id).copied(),
            Field::Comment | Field::Extension | Field::Submitted => None,
        }
    }

    pub(super) fn has_part_score(&self, field: &Field, value: &str) -> bool {
        let Field::Part(id) = field else { return false };
        self.parts.get(id).is_some_and(|score| rounded(*score).to_string() == value)
    }
}
