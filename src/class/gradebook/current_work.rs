//! Holds a student's stored marks against their current hand-in, to find what has changed under them.

use super::field::Field;
use super::handin_result::HandinResult;
use super::marks::Marks;
use super::score_under::{AutomaticScores, ScoreUnder};
use crate::syntax::Sources;

/// What this run has found for one student.
pub(super) struct CurrentWork<'a> {
    pub(super) student: &'a str,
    pub(super) version: &'a str,
    pub(super) result: Option<&'a HandinResult>,
}

impl CurrentWork<'_> {
    fn scores(&self) -> Option<AutomaticScores> {
        Some(AutomaticScores::of(&self.result?.graded()?.grade, self.version))
    }

    /// The scores that a marker has seen: the last run's, unless the hand-in is new.
    fn scores_seen(&self, marks: &Marks) -> Option<AutomaticScores> {
        match marks.automatic.get(self.student) {
            Some(last) if last.submission == self.version => Some(last.clone()),
            _ => self.scores(),
        }
    }

    /// Finds each comment's line in this hand-in.
    pub(super) fn follow_comments(&self, marks: &mut Marks) {
        let Some(comments) = marks.comments.get_mut(self.student) else { return };
        match self.result {
            Some(HandinResult::Graded(graded)) => comments.follow(&graded.sources, self.version),
            Some(HandinResult::Refused(_)) | None => comments.follow(&Sources::new(), self.version),
            // The code was not read, so nothing is known of it.
            Some(HandinResult::Fault(_)) => {}
        }
    }

    /// Removes each new part score that is the grader's own, so that the part goes on following the grader.
    pub(super) fn drop_copied_scores(&self, marks: &mut Marks) {
        let Some(seen) = self.scores_seen(marks) else { return };
        let Some(own) = marks.students.get_mut(self.student) else { return };
        for mark in own.iter_mut() {
            if mark.under.is_none() && seen.has_part_score(&mark.field, &mark.value) {
                mark.value.clear();
            }
        }
        own.retain(|mark| !mark.value.is_empty() || !mark.replaced.is_empty());
    }

    /// Records the score under each new mark, and describes each that is no longer what was recorded.
    ///
    /// `entered` is the sum of all points that people have entered, other than an override.
    pub(super) fn changes_under(&self, marks: &mut Marks, entered: f64) -> Vec<String> {
        let (Some(seen), Some(mut now)) = (self.scores_seen(marks), self.scores()) else { return Vec::new() };
        let mut changes = Vec::new();
        for mark in marks.students.get_mut(self.student).into_iter().flatten() {
            let Some(automatic) = now.under(&mark.field) else { continue };
            // A mark for another hand-in is flagged for that.
            if mark.value.is_empty() || mark.submission != self.version {
                continue;
            }
            let first = ScoreUnder { automatic: seen.under(&mark.field).unwrap_or(automatic), entered: None };
            let then = mark.under.get_or_insert(first);
            if then.automatic != automatic {
                let column = mark.field.column();
                changes.push(format!(
                    "the automatic score under `{column}` was {}, and is now {automatic}",
                    then.automatic
                ));
            }
            if mark.field == Field::Override {
                let entered_then = *then.entered.get_or_insert(entered);
                if entered_then != entered {
                    changes.push("the marks under `override` have changed, and are not counted".to_owned());
                }
            }
        }
        if let Some(last) = marks.automatic.remove(self.student) {
            now.follow(last);
        }
        marks.automatic.insert(self.student.to_owned(), now);
        changes
    }
}
