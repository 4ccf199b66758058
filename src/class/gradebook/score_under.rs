//! The grader's scores that people have replaced with their own.

use super::field::{ADJUSTMENT, Field};
use super::marks::Mark;
use crate::result::{Grade, PartStatus};
use crate::text::rounded;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// The grader's scores for one hand-in.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct AutomaticScores {
    pub(super) submission: String,
    total: f64,
    parts: BTreeMap<String, f64>,
    /// The other scores that each part has had.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    earlier: BTreeMap<String, Vec<f64>>,
    /// The student's other hand-ins that a run has graded.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) earlier_submissions: BTreeSet<String>,
}

/// What a mark replaced when it was given, or last confirmed.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct ScoreUnder {
    pub(super) automatic: f64,
    /// For an override, the sum of all other points that people had entered. `None` until a run has added them up.
    pub(super) entered: Option<f64>,
}

impl AutomaticScores {
    pub(super) fn of(grade: &Grade, submission: &str) -> AutomaticScores {
        let parts = grade.parts.iter().filter(|part| part.status != PartStatus::Manual);
        AutomaticScores {
            submission: submission.to_owned(),
            total: grade.score,
            parts: parts.map(|part| (part.id.clone(), part.score)).collect(),
            earlier: BTreeMap::new(),
            earlier_submissions: BTreeSet::new(),
        }
    }

    /// Takes over what the last run knew of earlier scores, and adds its own.
    pub(super) fn follow(&mut self, last: AutomaticScores) {
        self.earlier_submissions = last.earlier_submissions;
        if last.submission != self.submission {
            self.earlier_submissions.insert(last.submission);
        }
        self.earlier = last.earlier;
        for (id, score) in last.parts {
            self.earlier.entry(id).or_default().push(score);
        }
        for (id, scores) in &mut self.earlier {
            scores.retain(|score| self.parts.get(id) != Some(score));
        }
        self.earlier.retain(|_, scores| !scores.is_empty());
    }

    /// The score that the mark replaces or adjusts, if it does. A mark for another hand-in is flagged for that.
    pub(super) fn under(&self, mark: &Mark) -> Option<f64> {
        if mark.value.is_empty() || mark.submission != self.submission {
            return None;
        }
        match &mark.field {
            Field::Override => Some(self.total),
            Field::Part(id) if id == ADJUSTMENT => Some(self.total),
            Field::Part(id) => self.parts.get(id).copied(),
            Field::Comment | Field::Extension | Field::Submitted => None,
        }
    }

    pub(super) fn has_part_score(&self, field: &Field, value: &str) -> bool {
        let Field::Part(id) = field else { return false };
        self.parts.get(id).is_some_and(|score| rounded(*score).to_string() == value)
    }

    pub(super) fn had_part_score(&self, field: &Field, value: &str) -> bool {
        let Field::Part(id) = field else { return false };
        self.earlier.get(id).into_iter().flatten().any(|score| rounded(*score).to_string() == value)
    }
}
