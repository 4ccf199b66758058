//! Gives out a failing part's hints one step at a time. A new mistake starts again from its own first step.

use super::{Progress, Work};
use crate::result::{Grade, PartGrade, PartStatus};
use crate::text::digest;

pub fn next_hint(work: &Work, grade: &Grade, asked_about: Option<&PartGrade>) -> String {
    let Some(part) = asked_about.or(grade.next_part()).filter(|part| part.status == PartStatus::Fail) else {
        return match (asked_about, grade.deductions.first()) {
            (Some(part), _) => format!("`{}` has no check that fails, so there is no hint for it.", part.id),
            (None, Some(deduction)) => {
                format!("Every check passes. This slip still costs you: {}.", deduction.message)
            }
            (None, None) => format!("Every check of {} passes, so there is no hint to give.", grade.kata),
        };
    };
    let key = digest([&grade.kata, &part.id].into_iter().chain(&part.hints));
    let given = Progress::update(work, |progress| {
        let given = progress.hints_given.entry(key).or_default();
        *given += 1;
        *given
    });
    match part.hints.get(given - 1) {
        Some(hint) => format!("Hint {given} of {} for {}: {hint}", part.hints.len(), part.id),
        None if part.hints.is_empty() => {
            format!("`{}` has no hints. Follow the failing call through your code on paper.", part.id)
        }
        None => {
            let steps =
                part.hints.iter().zip(1..).map(|(hint, number): (_, u32)| format!("{number}. {hint}"));
            format!("Those are all the hints for {}:\n{}", part.id, crate::text::joined(steps, "\n"))
        }
    }
}
