//! What the warnings of clippy and rustfmt cost, for a kata with `[lints]`.

use crate::build::{BuiltPackage, Style};
use crate::course::LintPrice;
use crate::result::Deduction;
use crate::text::rounded;

/// Past the most, warnings cost 0, and only so many more are listed.
const MOST_FREE_WARNINGS: usize = 20;

/// Code that a tool can't check loses the most, or else one error would buy off every warning.
pub(crate) fn lint_deductions(price: &LintPrice, built: &BuiltPackage) -> Vec<Deduction> {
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
