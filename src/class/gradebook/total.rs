//! How a row's score is added up, and how that is explained.
//!
//! The order is: the parts, less the deductions; the manual marks; the late penalty; the adjustment.
//! So an adjustment of 2 is worth 2 points to a late student too. The result is never below 0.
//! An override replaces all of it.

use super::row::Row;
use crate::class::marks::field::ADJUSTMENT;
use crate::class::people::person::DatedCommit;
use crate::result::{PartGrade, PartStatus};
use crate::text::{counted, rounded};

impl Row {
    /// The points that a person has added, or taken off if negative.
    pub(crate) fn adjustment(&self) -> Option<f64> {
        self.entered_points(ADJUSTMENT).filter(|points| *points != 0.0)
    }

    /// The score that a person has given a part, manual or not.
    pub(crate) fn entered_points(&self, id: &str) -> Option<f64> {
        self.manual.get(id).copied().flatten()
    }

    /// The parts that the grader scores. Empty if there is no grade.
    pub(super) fn automatic_parts(&self) -> impl Iterator<Item = &PartGrade> {
        let parts = self.graded().into_iter().flat_map(|graded| &graded.grade.parts);
        parts.filter(|part| part.status != PartStatus::Manual)
    }

    fn manual_parts(&self) -> impl Iterator<Item = &PartGrade> {
        let parts = self.graded().into_iter().flat_map(|graded| &graded.grade.parts);
        parts.filter(|part| part.status == PartStatus::Manual)
    }

    /// The score before the late penalty and the adjustment.
    pub(super) fn earned(&self) -> Option<f64> {
        let grade = &self.graded()?.grade;
        let mut automatic = grade.score;
        if self.automatic_parts().any(|part| self.entered_points(&part.id).is_some()) {
            let parts: f64 = self.automatic_parts().filter_map(|part| self.part_score(&part.id)).sum();
            automatic = (parts - grade.deducted()).max(0.0);
        }
        let manual: f64 = self.manual_parts().filter_map(|part| self.entered_points(&part.id)).sum();
        Some(automatic + manual)
    }

    /// The score that there would be without an override. It may be below 0.
    pub(super) fn sum(&self) -> Option<f64> {
        Some(rounded(self.earned()? - self.penalty + self.adjustment().unwrap_or(0.0)))
    }

    /// What the student is told above the grader's report.
    pub fn verdict(&self, max: f64) -> String {
        let mut lines = vec![match (self.score(), self.upload()) {
            (None, _) if self.is_excused() => {
                "You are excused from this exercise. It gets no score, and does not count against you."
                    .to_owned()
            }
            (None, _) => "There is no grade yet.".to_owned(),
            (Some(score), None) => format!("Score so far: {score} of {max}"),
            (Some(score), _) => format!("Score: {score} of {max}"),
        }];
        lines.extend(self.explanation());
        if let Some(comment) = &self.comment {
            lines.push(format!("Comment: {comment}"));
        }
        lines.join("\n") + "\n"
    }

    /// A line for each step from the grader's score to the row's, in words that a student may read.
    pub(crate) fn explanation(&self) -> Vec<String> {
        if self.is_excused() {
            return Vec::new();
        }
        if self.overridden.is_some() {
            return vec!["The instructor has set this score.".to_owned()];
        }
        let Some(graded) = self.graded() else { return Vec::new() };
        let mut lines = Vec::new();
        for part in self.automatic_parts() {
            if let Some(points) = self.entered_points(&part.id) {
                let points = counted(points, "point");
                lines
                    .push(format!("{}: {points}, set by the instructor in place of {}", part.id, part.score));
            }
        }
        if !lines.is_empty() || self.adjustment().is_some() {
            lines.insert(0, format!("From the grader: {}", counted(graded.grade.score, "point")));
        }
        for part in self.manual_parts() {
            match self.entered_points(&part.id) {
                Some(points) => lines.push(format!("{}: {}", part.id, counted(points, "point"))),
                None => lines.push(format!("{}: not marked yet", part.id)),
            }
        }
        if let Some(DatedCommit { id, time }) = &self.dated_by {
            lines.push(format!(
                "Handed in: {}, the date of commit {id:.7}",
                time.strftime("%Y-%m-%d %H:%M UTC")
            ));
        }
        if self.penalty > 0.0
            && let Some(days) = self.days_late
        {
            lines.push(format!("{} late: {} off", counted(days, "day"), counted(self.penalty, "point")));
        }
        if let Some(points) = self.adjustment() {
            let direction = if points < 0.0 { "off" } else { "more" };
            lines.push(format!("Adjusted by the instructor: {} {direction}", counted(points.abs(), "point")));
        }
        if self.sum().is_some_and(|sum| sum < 0.0) {
            lines.push("A score is never below 0.".to_owned());
        }
        lines
    }
}
