//! GitHub Actions: annotations for the log, and Markdown for the job's summary.

use super::terminal::{self, View};
use crate::result::{Grade, Place};
use crate::text::{digest, for_log, joined, shortened};
use std::hash::{BuildHasher, RandomState};

/// GitHub shows this many of each level in a step.
const MOST_ANNOTATIONS: usize = 10;
const LONGEST_MESSAGE: usize = 3500;
/// In characters of up to four bytes. GitHub drops a summary of more than 1 MiB.
const LONGEST_SUMMARY: usize = 200_000;

fn escaped(text: &str) -> String {
    for_log(text).replace('%', "%25").replace('\n', "%0A")
}

fn annotation(level: &str, file: &str, place: Option<&Place>, title: &str, message: &str) -> String {
    let property = |text: &str| escaped(text).replace(':', "%3A").replace(',', "%2C");
    let at = place.map_or(String::new(), |place| format!(",line={},col={}", place.line, place.column));
    format!(
        "::{level} file={}{at},title={}::{}\n",
        property(file),
        property(title),
        escaped(&shortened(message.trim_end(), LONGEST_MESSAGE))
    )
}

/// `folder` leads from the repository's root to the submission, and is empty or ends in a slash.
pub fn log(grade: &Grade, folder: &str) -> String {
    let failures = grade.parts.iter().filter(|part| !part.is_untried_extra()).filter_map(|part| {
        let check = part.next_check()?;
        let place = check.failure.as_ref().and_then(|failure| failure.place());
        let (file, title) = (
            place.map_or(&part.file, |place| &place.file),
            format!("{}: {} of {}", part.id, part.score, part.max),
        );
        Some(annotation(
            if part.extra { "notice" } else { "error" },
            &format!("{folder}{file}"),
            place,
            &title,
            &terminal::plain_failure(part, check),
        ))
    });
    let slips = grade.deductions.iter().map(|deduction| {
        let file = deduction
            .place
            .as_ref()
            .map_or(grade.parts.first().map_or("", |part| &part.file), |place| &place.file);
        annotation(
            "warning",
            &format!("{folder}{file}"),
            deduction.place.as_ref(),
            &format!("-{}", deduction.points),
            &deduction.message,
        )
    });
    let annotations: String = failures.take(MOST_ANNOTATIONS).chain(slips.take(MOST_ANNOTATIONS)).collect();
    let token = digest([0, 1].map(|half| RandomState::new().hash_one(half).to_le_bytes()));
    format!(
        "::stop-commands::{token}\n{}::{token}::\n{annotations}",
        for_log(&terminal::plain(grade, &View::full()))
    )
}

pub fn summary(grade: &Grade) -> String {
    let rows = grade.parts.iter().map(|part| {
        format!(
            "| `{}` | {} of {}{} | {} |",
            part.id,
            part.score,
            part.max,
            if part.extra { " extra" } else { "" },
            part.standing.words()
        )
    });
    let report = shortened(&terminal::plain(grade, &View::full()), LONGEST_SUMMARY);
    // An indented block has no fence that a student's text could close.
    let block = joined(report.lines().map(|line| format!("    {line}")), "\n");
    format!(
        "## {}\n\n| part | points | result |\n|---|---|---|\n{}\n\nIn full:\n\n{block}\n\n",
        terminal::headline(grade),
        joined(rows, "\n")
    )
}
