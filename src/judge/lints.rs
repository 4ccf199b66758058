//! Judges a check of clippy or rustfmt, from what the tool said in the build.

use super::signs::Sign;
use super::verdict::Verdict;
use crate::build::{Linted, Style};
use crate::course::Linter;
use crate::result::Failure;
use crate::text::counted;

const MOST_WARNINGS_SHOWN: usize = 20;

pub(super) fn verdict(linted: &Linted) -> Verdict {
    match failure(linted) {
        Some(failure) => Verdict::failed(failure, Sign::Style.symptom(), None),
        None => Verdict::PASSED,
    }
}

fn failure(linted: &Linted) -> Option<Failure> {
    let warnings = match &linted.style {
        Style::Warnings(warnings) => warnings,
        _ => return linted.why_not_checked().map(Failure::new),
    };
    if warnings.is_empty() {
        return None;
    }
    let mut failure = match linted.linter {
        Linter::Clippy { .. } => {
            Failure::new(format!("Clippy has {} about your code.", counted(warnings.len(), "warning")))
                .helped("Change the code. An `#[allow(..)]` that you add does not count.")
        }
        Linter::Rustfmt => Failure::new(format!("rustfmt would change {}.", counted(warnings.len(), "file"))),
    };
    failure.remarks = warnings.iter().take(MOST_WARNINGS_SHOWN).cloned().collect();
    Some(failure)
}
