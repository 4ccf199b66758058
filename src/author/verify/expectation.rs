//! Compares a sample's grade with the grade that it should get.

use crate::course::samples::{Expectation, Sample};
use crate::result::{Grade, PartStatus, Standing};

/// The share of a part that code which does no work may earn.
const MOST_FOR_NOTHING: f64 = 0.1;
/// How much a score can grow when it is rounded.
const ROUNDING: f64 = 0.005;

/// What is wrong with the sample's grade, if anything.
pub fn problem(sample: &Sample, grade: &Grade) -> Option<String> {
    match &sample.expectation {
        Expectation::FullMarks => first_loss(grade, None).or_else(|| grade.notes.first().cloned()),
        Expectation::Nothing => any_points(grade).or_else(|| solved_part(grade)),
        Expectation::NextToNothing => unearned_points(grade),
        Expectation::Loses { part, .. } => problem_of_wrong_solution(grade, part),
    }
}

/// The same for a package. A stub may pass some tests, and with no stand-ins one bug may cost several parts.
pub(super) fn problem_in_package(sample: &Sample, grade: &Grade) -> Option<String> {
    match &sample.expectation {
        Expectation::FullMarks => first_loss(grade, None)
            .or_else(|| note_on_errors(grade).or(grade.doubts.first()).cloned())
            .or_else(|| missing_points(grade)),
        Expectation::Nothing | Expectation::NextToNothing => any_points(grade),
        Expectation::Loses { .. } if does_not_compile(grade) => {
            note_on_errors(grade).cloned().or_else(|| first_loss(grade, None))
        }
        Expectation::Loses { part, .. }
            if grade.part(part).is_some_and(|own| own.status == PartStatus::Fail) =>
        {
            None
        }
        Expectation::Loses { part, .. } => {
            Some(format!("no check of `{part}` catches it; add a test that does"))
        }
    }
}

/// Whether some of a sample's code does not compile.
pub(super) fn does_not_compile(grade: &Grade) -> bool {
    grade.has_compile_error || grade.parts.iter().any(|part| part.standing == Standing::DoesNotCompile)
}

fn note_on_errors(grade: &Grade) -> Option<&String> {
    grade.notes.first().filter(|_| grade.has_compile_error)
}

/// The first failed check outside the part `except`, or else the first repair.
fn first_loss(grade: &Grade, except: Option<&str>) -> Option<String> {
    for part in &grade.parts {
        if except == Some(&part.id) {
            continue;
        }
        if let Some(check) = part.failed().next() {
            return Some(format!(
                "it loses points in `{}`, at the check `{}`: {}",
                part.id, check.id, check.message
            ));
        }
    }
    let deduction = grade.deductions.first()?;
    Some(format!("it has a deduction: {}", deduction.message))
}

fn any_points(grade: &Grade) -> Option<String> {
    let part = grade.parts.iter().find(|part| part.would_earn.unwrap_or(part.score) > 0.0)?;
    Some(format!(
        "it earns {} of {} in `{}`; give each check a case that it fails",
        part.would_earn.unwrap_or(part.score),
        part.max,
        part.id
    ))
}

fn solved_part(grade: &Grade) -> Option<String> {
    let part = grade.parts.iter().find(|part| part.status == PartStatus::Pass)?;
    Some(format!(
        "it passes every check of `{}`; take the solution out of it, or add a case that it fails",
        part.id
    ))
}

fn missing_points(grade: &Grade) -> Option<String> {
    grade
        .notes
        .last()
        .filter(|_| !grade.is_complete())
        .map(|note| format!("it does not get full marks: {note}"))
}

fn unearned_points(grade: &Grade) -> Option<String> {
    for part in &grade.parts {
        let earned = part.would_earn.unwrap_or(part.score);
        if earned > part.max * MOST_FOR_NOTHING + ROUNDING {
            return Some(format!(
                "it earns {earned} of {} in `{}`; give each check a case that it fails, or less weight",
                part.max, part.id
            ));
        }
    }
    None
}

/// A wrong solution must compile, and lose points in its own part and in no other.
fn problem_of_wrong_solution(grade: &Grade, part: &str) -> Option<String> {
    if let Some(loss) = first_loss(grade, Some(part)) {
        return Some(loss);
    }
    if grade.part(part).is_some_and(|own| own.standing == Standing::DoesNotCompile) {
        return first_loss(grade, None);
    }
    if grade.parts.iter().all(|graded| graded.status != PartStatus::Fail) {
        return Some(format!("no check of `{part}` catches it; add a case that does"));
    }
    None
}
