//! Remembers the score under each override and each part's set score, so that a change of it can be flagged.

use super::field::Field;
use super::marks::Marks;
use super::row::Row;
use crate::text::rounded;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The grader's scores for one hand-in.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct AutomaticScores {
    submission: String,
    total: f64,
    parts: BTreeMap<String, f64>,
}

/// What a mark replaced when it was given, or last confirmed.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct ScoreUnder {
    automatic: f64,
    /// For an override, the sum of all other points that people had entered.
    entered: f64,
}

impl AutomaticScores {
    fn of(row: &Row) -> Option<AutomaticScores> {
        Some(AutomaticScores {
            submission: row.version.clone(),
            total: row.graded()?.grade.score,
            parts: row.automatic_parts().map(|part| (part.id.clone(), part.score)).collect(),
        })
    }

    /// The score that a mark in this field replaces, if it replaces one.
    fn under(&self, field: &Field) -> Option<f64> {
        match field {
            Field::Override => Some(self.total),
            Field::Part(id) => self.parts.get(id).copied(),
            Field::Comment | Field::Extension | Field::Submitted => None,
        }
    }

    fn has_part_score(&self, field: &Field, value: &str) -> bool {
        let Field::Part(id) = field else { return false };
        self.parts.get(id).is_some_and(|score| rounded(*score).to_string() == value)
    }
}

impl Marks {
    /// Whether the value is what the grader gave this part in the last run.
    pub(super) fn is_graders_score(&self, student: &str, field: &Field, value: &str) -> bool {
        self.automatic.get(student).is_some_and(|scores| scores.has_part_score(field, value))
    }

    /// The scores that a marker of this row has seen: the last run's, unless the hand-in is new.
    fn scores_seen(&self, row: &Row) -> Option<AutomaticScores> {
        match self.automatic.get(&row.person.id) {
            Some(last) if last.submission == row.version => Some(last.clone()),
            _ => AutomaticScores::of(row),
        }
    }

    /// Removes each new part score that is the grader's own, so that the part goes on following the grader.
    pub(super) fn drop_copied_scores(&mut self, row: &Row) {
        let Some(seen) = self.scores_seen(row) else { return };
        for mark in self.students.get_mut(&row.person.id).into_iter().flatten() {
            if mark.under.is_none() && seen.has_part_score(&mark.field, &mark.value) {
                mark.value.clear();
            }
        }
    }

    /// Records the score under each new mark, and describes each that is no longer what was recorded.
    pub(super) fn changes_under(&mut self, row: &Row) -> Vec<String> {
        let (Some(seen), Some(now)) = (self.scores_seen(row), AutomaticScores::of(row)) else {
            return Vec::new();
        };
        let entered = rounded(row.manual.values().flatten().sum());
        let mut changes = Vec::new();
        for mark in self.students.get_mut(&row.person.id).into_iter().flatten() {
            let Some(automatic) = now.under(&mark.field) else { continue };
            // A mark for another hand-in is flagged for that.
            if mark.value.is_empty() || mark.submission != row.version {
                continue;
            }
            let first = ScoreUnder { automatic: seen.under(&mark.field).unwrap_or(automatic), entered };
            let then = *mark.under.get_or_insert(first);
            if then.automatic != automatic {
                let column = mark.field.column();
                changes.push(format!(
                    "the automatic score under `{column}` was {}, and is now {automatic}",
                    then.automatic
                ));
            }
            if mark.field == Field::Override && then.entered != entered {
                changes.push("the marks under `override` have changed, and are not counted".to_owned());
            }
        }
        self.automatic.insert(row.person.id.clone(), now);
        changes
    }
}
