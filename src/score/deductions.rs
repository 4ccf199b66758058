//! What repairs cost, and the warnings of clippy and rustfmt.

use crate::build::{BuiltPackage, Style};
use crate::course::{Kata, LintPrice, Part, Subject};
use crate::read::Submission;
use crate::repair::draft::{Draft, Repair};
use crate::result::Deduction;
use crate::text::rounded;

/// A repair costs points only if it let one of the `graded` parts be graded. Past the most, it costs 0.
pub(super) fn for_repairs(
    kata: &Kata,
    submission: &Submission,
    draft: &Draft,
    graded: &[&Part],
) -> Vec<Deduction> {
    let Some(price) = kata.repairs else { return Vec::new() };
    let mut repairs: Vec<&Repair> = draft.repairs.iter().collect();
    repairs.retain(|repair| graded.iter().any(|part| serves(repair, part)));
    repairs.sort_by_key(|repair| {
        (&repair.file, repair.place.as_ref().map(|place| (place.line, place.column)), &repair.message)
    });
    repairs.dedup_by_key(|repair| (&repair.file, &repair.place, &repair.message));
    let mut deductions = Vec::new();
    for (earlier, repair) in repairs.into_iter().enumerate() {
        let left = price.most - price.points * earlier as f64;
        let place = match &repair.place {
            Some(place) => place.to_string(),
            None => submission.name_of(&repair.file).to_owned(),
        };
        deductions.push(Deduction {
            points: rounded(left.clamp(0.0, price.points.max(0.0))),
            message: format!("{place}: {}", repair.message),
            place: repair.place.clone(),
        });
    }
    deductions
}

/// A repair outside the graded functions serves every part that has its code.
fn serves(repair: &Repair, part: &Part) -> bool {
    match &repair.function {
        Some(function) => *function == part.id,
        None => part.subject == Subject::AllCode || part.file == repair.file,
    }
}

/// Past the most, warnings cost 0, and only so many more are listed.
const MOST_FREE_WARNINGS: usize = 20;

/// Code that a tool can't check loses the most, or else one error would buy off every warning.
pub(super) fn for_lints(price: &LintPrice, built: &BuiltPackage) -> Vec<Deduction> {
    let mut warnings = Vec::new();
    for linted in price.linters.iter().filter_map(|linter| built.linted(linter)) {
        match &linted.style {
            Style::NotStarted => {}
            Style::Warnings(found) => warnings.extend(found),
            Style::DoesNotCompile | Style::Unreadable => {
                let message = linted.why_not_checked().unwrap_or_default();
                return vec![Deduction { points: rounded(price.most), message, place: None }];
            }
        }
    }
    let mut deductions = Vec::new();
    for (earlier, warning) in warnings.into_iter().enumerate() {
        let left = price.most - price.points * earlier as f64;
        let points = rounded(left.clamp(0.0, price.points));
        deductions.push(Deduction { points, message: warning.summary(), place: warning.place.clone() });
    }
    let charged = deductions.iter().filter(|deduction| deduction.points > 0.0).count();
    deductions.truncate(charged + MOST_FREE_WARNINGS);
    deductions
}

/// It is less than a failing test usually costs, since the code does all that is asked.
const PRICE_OF_DENIED_LINT: f64 = 0.25;

/// For work that would otherwise have full marks.
pub(super) fn for_denied_lint(built: &BuiltPackage) -> Option<Deduction> {
    let error = built.denied_lint.as_ref()?;
    let message = format!("{} (`cargo build` fails, because the code denies this warning)", error.summary());
    Some(Deduction { points: PRICE_OF_DENIED_LINT, message, place: error.place.clone() })
}
