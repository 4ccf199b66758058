//! Holds a student's stored marks against their current hand-in, to find what has changed under them.

use super::field::Field;
use super::handin_result::HandinResult;
use super::marks::Marks;
use super::score_under::{AutomaticScores, ScoreUnder};
use crate::course::Part;
use crate::syntax::Sources;
use crate::text::rounded;

impl Marks {
    /// Ties the student's new marks and comments to what this run has found for them.
    pub(crate) fn tie_to_work(&mut self, student: &str, result: Option<&HandinResult>, parts: &[&Part]) {
        let version = HandinResult::version(result);
        // A sheet need not say which hand-in its marks are for.
        for mark in self.students.get_mut(student).into_iter().flatten() {
            if mark.submission.is_empty() {
                mark.submission = version.clone();
            }
        }
        if let Some(comments) = self.comments.get_mut(student) {
            match result {
                Some(HandinResult::Graded(graded)) => comments.follow(&graded.sources, &version),
                Some(HandinResult::Refused(_)) | None => comments.follow(&Sources::new(), &version),
                // The code was not read, so nothing is known of it.
                Some(HandinResult::Fault(_)) => {}
            }
        }
        let Some(graded) = result.and_then(HandinResult::graded) else { return };
        let mut now = AutomaticScores::of(&graded.grade, &version);
        let last = self.automatic.remove(student);
        // A marker has seen the last run's scores, unless the hand-in is new.
        let seen = last.as_ref().filter(|last| last.submission == version).unwrap_or(&now);
        self.drop_copied_scores(student, seen);
        self.record_scores_under(student, seen, &now, parts);
        if let Some(last) = last {
            now.follow(last);
        }
        self.automatic.insert(student.to_owned(), now);
    }

    /// Removes each new part score that is the grader's own, so that the part goes on following the grader.
    fn drop_copied_scores(&mut self, student: &str, seen: &AutomaticScores) {
        let Some(own) = self.students.get_mut(student) else { return };
        for mark in own.iter_mut() {
            if mark.under.is_none() && seen.has_part_score(&mark.field, &mark.value) {
                mark.value.clear();
            }
        }
        own.retain(|mark| !mark.value.is_empty() || !mark.replaced.is_empty());
    }

    fn record_scores_under(
        &mut self,
        student: &str,
        seen: &AutomaticScores,
        now: &AutomaticScores,
        parts: &[&Part],
    ) {
        let entered = self.entered_sum(student, parts);
        for mark in self.students.get_mut(student).into_iter().flatten() {
            let Some(automatic) = now.under(mark) else { continue };
            let first = ScoreUnder { automatic: seen.under(mark).unwrap_or(automatic), entered: None };
            let under = mark.under.get_or_insert(first);
            if mark.field == Field::Override {
                under.entered.get_or_insert(entered);
            }
        }
    }

    /// The sum of all points that people have entered, other than an override.
    fn entered_sum(&self, student: &str, parts: &[&Part]) -> f64 {
        let fields = parts.iter().map(|part| Field::Part(part.id.clone())).chain([Field::adjustment()]);
        rounded(fields.filter_map(|field| self.points(student, &field)).sum())
    }

    /// Describes each score under a mark that is no longer what was recorded. The student must have a grade.
    pub(crate) fn changes_under(&self, student: &str, parts: &[&Part]) -> Vec<String> {
        let mut changes = Vec::new();
        for mark in self.students.get(student).into_iter().flatten() {
            let now = self.automatic.get(student).and_then(|scores| scores.under(mark));
            let (Some(then), Some(now)) = (mark.under, now) else { continue };
            if then.automatic != now {
                let column = mark.field.column();
                changes.push(format!(
                    "the automatic score under `{column}` was {}, and is now {now}",
                    then.automatic
                ));
            }
            if then.entered.is_some_and(|entered| entered != self.entered_sum(student, parts)) {
                changes.push("the marks under `override` have changed, and are not counted".to_owned());
            }
        }
        changes
    }
}
