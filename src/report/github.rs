//! GitHub Actions: annotations for the log, and Markdown for the job's summary.

use super::terminal::{self, View};
use crate::course::package::{SOURCE_FOLDER, TESTS_FOLDER, is_katas_own_file};
use crate::result::{Deduction, Failure, Grade, PartGrade, Place};
use crate::text::{digest, for_log, joined, shortened};
use std::hash::{BuildHasher, RandomState};

/// GitHub shows this many of each level in a step.
const MOST_ANNOTATIONS: usize = 10;
const LONGEST_MESSAGE: usize = 3500;
/// In characters of up to four bytes. GitHub drops a summary of more than 1 MiB.
const LONGEST_SUMMARY: usize = 200_000;

/// How serious an annotation is.
#[derive(Clone, Copy)]
enum Level {
    Notice,
    Warning,
    Error,
}

/// A message that GitHub shows beside the code.
struct Annotation<'a> {
    level: Level,
    place: Option<&'a Place>,
    /// The file to show it in if it has no place.
    default_file: &'a str,
    title: String,
    message: String,
}

impl<'a> Annotation<'a> {
    /// The annotation for a part's next failure, if the student should hear of one.
    fn of_part(part: &'a PartGrade) -> Option<Annotation<'a>> {
        if part.is_untried_extra() {
            return None;
        }
        let check = part.next_check()?;
        Some(Annotation {
            level: if part.extra { Level::Notice } else { Level::Error },
            place: check.failure.as_ref().and_then(|failure| place_in_repository(failure, part)),
            default_file: &part.file,
            title: format!("{}: {} of {}", part.id, part.score, part.max),
            message: terminal::plain_failure(part, check),
        })
    }

    fn of_deduction(grade: &'a Grade, deduction: &'a Deduction) -> Annotation<'a> {
        Annotation {
            level: Level::Warning,
            place: deduction.place.as_ref(),
            default_file: grade.parts.first().map_or("", |part| &part.file),
            title: format!("-{}", deduction.points),
            message: deduction.message.clone(),
        }
    }

    /// The line of the log that makes GitHub show it.
    fn command(&self, folder: &str) -> String {
        let level = match self.level {
            Level::Notice => "notice",
            Level::Warning => "warning",
            Level::Error => "error",
        };
        let file = self.place.map_or(self.default_file, |place| &place.file);
        let file = escaped_property(&format!("{folder}{file}"));
        let at =
            self.place.map_or(String::new(), |place| format!(",line={},col={}", place.line, place.column));
        let title = escaped_property(&self.title);
        let message = escaped(&shortened(self.message.trim_end(), LONGEST_MESSAGE));
        format!("::{level} file={file}{at},title={title}::{message}\n")
    }
}

/// The first of a failure's places that is in the student's code, or else the first in a package's `tests/`.
/// The kata's other files are not in the repository.
fn place_in_repository<'a>(failure: &'a Failure, part: &PartGrade) -> Option<&'a Place> {
    let mut places = failure.places();
    let own = places.clone().find(|place| !is_katas_own_file(&place.file));
    let is_at_top = part.file.starts_with(SOURCE_FOLDER);
    own.or_else(|| places.find(|place| is_at_top && place.file.starts_with(TESTS_FOLDER)))
}

fn escaped(text: &str) -> String {
    for_log(text).replace('%', "%25").replace('\n', "%0A")
}

fn escaped_property(text: &str) -> String {
    escaped(text).replace(':', "%3A").replace(',', "%2C")
}

/// The job's log: the full report, and then the annotations.
///
/// `folder` leads from the repository's root to the submission, and is empty or ends in a slash.
pub fn log(grade: &Grade, folder: &str) -> String {
    // The report holds a student's text, so commands are off until a token that nobody can guess.
    let token = digest([0, 1].map(|half| RandomState::new().hash_one(half).to_le_bytes()));
    let report = for_log(&terminal::plain(grade, &View::full()));
    let mut log = format!("::stop-commands::{token}\n{report}::{token}::\n");
    for annotation in grade.parts.iter().filter_map(Annotation::of_part).take(MOST_ANNOTATIONS) {
        log += &annotation.command(folder);
    }
    for deduction in grade.deductions.iter().take(MOST_ANNOTATIONS) {
        log += &Annotation::of_deduction(grade, deduction).command(folder);
    }
    log
}

/// The job's summary: a table of the parts, and then the full report.
pub fn summary(grade: &Grade) -> String {
    let rows = grade.parts.iter().map(|part| {
        let extra = if part.extra { " extra" } else { "" };
        format!("| `{}` | {} of {}{extra} | {} |", part.id, part.score, part.max, part.standing.words())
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
