//! Holds a student's stored marks against their current hand-in, to find what has changed under them.

use super::field::{ADJUSTMENT, Field};
use super::stored::{Mark, Marks};
use crate::class::download::handin::HandinResult;
use crate::course::Part;
use crate::result::{Grade, PartStatus};
use crate::syntax::Sources;
use crate::text::rounded;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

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
