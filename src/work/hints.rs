//! Gives out a failing part's hints one step at a time. A new mistake starts again from its own first step.

use super::{Progress, Work};
use crate::result::{Grade, PartGrade, PartStatus};
use crate::text::{digest, joined};

/// The next hint for the part that was asked about, or else for the first that fails.
pub fn next_hint(work: &Work, grade: &Grade, asked_about: Option<&PartGrade>) -> String {
    let part = match asked_about.or(grade.next_part()) {
        Some(part) if part.status == PartStatus::Fail => part,
        _ => return why_there_is_none(grade, asked_about),
    };
    let number = count_request(work, grade, part);
    if part.hints.is_empty() {
        return format!("`{}` has no hints. Follow the failing call through your code on paper.", part.id);
    }
    if let Some(hint) = part.hints.get(number - 1) {
        return format!("Hint {number} of {} for {}: {hint}", part.hints.len(), part.id);
    }
    let steps = part.hints.iter().enumerate().map(|(index, hint)| format!("{}. {hint}", index + 1));
    format!("Those are all the hints for {}:\n{}", part.id, joined(steps, "\n"))
}

fn why_there_is_none(grade: &Grade, asked_about: Option<&PartGrade>) -> String {
    if let Some(part) = asked_about {
        return format!("`{}` has no check that fails, so there is no hint for it.", part.id);
    }
    if let Some(deduction) = grade.deductions.first() {
        return format!("Every check passes. This slip still costs you: {}.", deduction.message);
    }
    format!("Every check of {} passes, so there is no hint to give.", grade.kata)
}

/// Records one more request for this part's hints, and returns how many there have been.
fn count_request(work: &Work, grade: &Grade, part: &PartGrade) -> usize {
    let key = digest([&grade.kata, &part.id].into_iter().chain(&part.hints));
    Progress::update(work, |progress| {
        let given = progress.hints_given.entry(key).or_default();
        *given += 1;
        *given
    })
}
