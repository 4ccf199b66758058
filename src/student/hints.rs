//! Gives out a failing part's hints one step at a time. A new mistake starts again from its own first step.

use super::folder::Work;
use super::progress::Progress;
use crate::result::{Grade, PartGrade, PartStatus, Standing};
use crate::text::{digest, joined};

/// The next hint for the part that was asked about, or else for the first that fails.
pub fn next_hint(work: &Work, grade: &Grade, asked_about: Option<&PartGrade>) -> String {
    let part = match asked_about.or(grade.next_part()) {
        Some(part) if part.status == PartStatus::Fail => part,
        _ => return why_there_is_none(grade, asked_about),
    };
    let number = count_request(work, grade, part);
    if part.hints.is_empty() {
        return format!("`{}` has no hints. {}", part.id, general_advice(part));
    }
    if let Some(hint) = part.hints.get(number - 1) {
        return format!("Hint {number} of {} for {}: {hint}", part.hints.len(), part.id);
    }
    let steps = part.hints.iter().enumerate().map(|(index, hint)| format!("{}. {hint}", index + 1));
    format!("Those are all the hints for {}:\n{}", part.id, joined(steps, "\n"))
}

/// Where to start on a part for which the instructor wrote no hints.
fn general_advice(part: &PartGrade) -> String {
    let Some((check, failure)) = part.next_check().and_then(|check| Some((check, check.failure.as_ref()?)))
    else {
        return "Read the task again, and look for a case that your code does not handle.".to_owned();
    };
    if failure.call.is_some() {
        return "Follow the failing call through your code on paper.".to_owned();
    }
    let at =
        failure.place().map_or(String::new(), |place| format!(" at line {} of {}", place.line, place.file));
    if part.standing == Standing::DoesNotCompile {
        return format!("First fix the compiler's error{at}.");
    }
    format!(
        "Start with `{}`, which fails{at}. See what it expects, and follow it through your code on paper.",
        check.id
    )
}

fn why_there_is_none(grade: &Grade, asked_about: Option<&PartGrade>) -> String {
    if let Some(part) = asked_about {
        return format!("`{}` has no check that fails, so there is no hint for it.", part.id);
    }
    if let Some(deduction) = grade.deductions.first() {
        return format!("Every check passes, but this small error costs points: {}.", deduction.message);
    }
    if grade.parts.iter().all(|part| part.status == PartStatus::Manual) {
        return format!("Only your instructor can grade {}, so there is no hint to give.", grade.kata);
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
