//! How many students pass and fail each check, for `checks.csv` and the page.

use crate::class::gradebook::Gradebook;
use crate::class::sheet::{guarded, to_csv};
use crate::result::CheckStatus;
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct CheckCount<'a> {
    part: &'a str,
    check: &'a str,
    title: &'a str,
    is_hidden: bool,
    passed: usize,
    /// With those for whom it could not be run.
    failed: usize,
}

/// In the order of the kata. Students who have no grade or are excused count in neither.
pub(super) fn of<'a>(book: &'a Gradebook) -> Vec<CheckCount<'a>> {
    let grades =
        Vec::from_iter(book.rows.values().filter(|row| !row.is_excused()).filter_map(|row| row.graded()));
    let mut counts = Vec::new();
    for part in &book.parts {
        let results = Vec::from_iter(grades.iter().filter_map(|graded| graded.grade.part(&part.id)));
        // A result lists the rules and then the checks.
        let lines = part.rules.iter().map(|rule| (&rule.id, &rule.id, false));
        let lines = lines.chain(part.checks.iter().map(|check| (&check.id, &check.title, check.hidden)));
        for (at, (check, title, is_hidden)) in lines.enumerate() {
            let passed = results
                .iter()
                .filter(|it| it.checks.get(at).is_some_and(|line| line.status == CheckStatus::Pass))
                .count();
            counts.push(CheckCount {
                part: &part.id,
                check,
                title,
                is_hidden,
                passed,
                failed: results.len() - passed,
            });
        }
    }
    counts
}

pub(super) fn table(book: &Gradebook) -> Vec<u8> {
    let header = ["part", "check", "hidden", "passed", "failed"].map(str::to_owned).to_vec();
    let row = |it: CheckCount| {
        let hidden = if it.is_hidden { "yes" } else { "no" };
        vec![
            guarded(it.part),
            guarded(it.check),
            hidden.to_owned(),
            it.passed.to_string(),
            it.failed.to_string(),
        ]
    };
    to_csv([header].into_iter().chain(of(book).into_iter().map(row)))
}
