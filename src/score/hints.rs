//! Chooses the hints for a part, from the one that gives least away.

use crate::course::{KnownMistake, Part, PlantedBug};
use crate::result::{PartGrade, Standing};

const COMPILE_HINTS: [&str; 2] = [
    "Read the first error, and the code that it marks. What is the compiler missing there? Later errors often follow from the first.",
    "Run `cargo check` in the kata's folder for the compiler's whole message. The cause may be a line above the one that it marks.",
];

/// `planted` are the planted faults that are still in a part that fails.
pub(super) fn hints(
    grade: &PartGrade,
    part: &Part,
    mistake: Option<&KnownMistake>,
    planted: &[&PlantedBug],
) -> Vec<String> {
    if grade.standing == Standing::DoesNotCompile {
        return COMPILE_HINTS.map(str::to_owned).to_vec();
    }
    let mut hints = Vec::new();
    if let Some(mistake) = mistake.filter(|mistake| shows_in_public(mistake, part)) {
        hints.push(mistake.hint.clone());
    }
    if grade.would_earn.is_some() {
        hints.extend(grade.failed().filter(|line| line.rule).map(|rule| rule.message.clone()));
        return hints;
    }
    if let Some(fault) = planted.first() {
        return fault.hints.clone();
    }
    // A mistake's hint takes the place of the part's first.
    let replaced = hints.len();
    hints.extend(part.hints.iter().skip(replaced).cloned());
    hints
}

/// A hint about a mistake that only hidden checks show would give those checks away.
fn shows_in_public(mistake: &KnownMistake, part: &Part) -> bool {
    let is_hidden = |id: &String| part.checks.iter().any(|check| check.id == *id && check.hidden);
    !mistake.symptoms.keys().all(is_hidden)
}
