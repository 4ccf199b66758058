//! The list of parts at the top of the terminal report.

use super::page::{BAD, DIM, GOOD, PLAIN, Page, styled};
use crate::result::{CheckStatus, Grade, PartGrade, PartStatus, Standing};
use crate::text::{counted, joined};
use anstyle::Style;

/// The sign in front of a part.
#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Passed,
    Failed,
    NotRun,
    Manual,
}

impl Mark {
    fn of(part: &PartGrade) -> Mark {
        match part.status {
            PartStatus::Pass => Mark::Passed,
            PartStatus::Manual => Mark::Manual,
            PartStatus::Fail if matches!(part.standing, Standing::NotStarted | Standing::Waits) => {
                Mark::NotRun
            }
            PartStatus::Fail => Mark::Failed,
        }
    }

    fn sign(self) -> &'static str {
        match self {
            Mark::Passed => "ok",
            Mark::Failed => "XX",
            Mark::NotRun => "..",
            Mark::Manual => "--",
        }
    }

    fn style(self) -> Style {
        match self {
            Mark::Passed => GOOD,
            Mark::Failed => BAD,
            Mark::NotRun | Mark::Manual => DIM,
        }
    }
}

/// Writes a line for each part. A verbose page also lists the checks of those that ran and failed.
pub(super) fn write_lines(page: &mut Page, grade: &Grade) {
    let name_width = grade.parts.iter().map(|part| part.id.len()).max().unwrap_or(0);
    for part in &grade.parts {
        let mark = Mark::of(part);
        let text = format!(" {:name_width$} {} {}", part.id, points(part), state(part));
        let text_style = if mark.style() == DIM { DIM } else { PLAIN };
        page.line(format!("  {}{}", styled(mark.style(), mark.sign()), styled(text_style, text.trim_end())));
        if page.verbose && ran_and_failed(part) {
            write_checks(page, part);
        }
    }
}

/// Writes one line for all the parts of each mark, when the failure needs the room.
pub(super) fn write_folded(page: &mut Page, grade: &Grade) {
    for mark in [Mark::Passed, Mark::Failed, Mark::NotRun] {
        let mut names = Vec::new();
        for part in grade.parts.iter().filter(|part| Mark::of(part) == mark) {
            if mark == Mark::Failed {
                names.push(format!("{} {}/{}", part.id, part.score, part.max));
            } else {
                names.push(part.id.clone());
            }
        }
        if !names.is_empty() {
            page.hanging(2, &format!("{} ", mark.sign()), mark.style(), &joined(names, ", "));
        }
    }
}

/// Whether the part's checks were run, and not all of them passed.
pub(super) fn ran_and_failed(part: &PartGrade) -> bool {
    matches!(part.standing, Standing::Fails | Standing::WorksButBreaksRule)
}

/// Whether all the part's checks are hidden, and this copy of the course does not have them.
pub(super) fn is_withheld(part: &PartGrade) -> bool {
    part.standing == Standing::HandedIn && part.max == 0.0
}

fn points(part: &PartGrade) -> String {
    let score = if part.status == PartStatus::Manual { "?".to_owned() } else { part.score.to_string() };
    let max = if part.extra { format!("{} extra", part.max) } else { part.max.to_string() };
    format!("{score:>5} / {max:<7}")
}

/// The few words after a part's points.
fn state(part: &PartGrade) -> String {
    match part.standing {
        Standing::Passes => String::new(),
        Standing::Fails if part.would_earn.is_some() => format!("{}; breaks a rule", passing_checks(part)),
        Standing::Fails => passing_checks(part),
        Standing::HandedIn if is_withheld(part) => "only the instructor can grade it".to_owned(),
        Standing::HandedIn if part.file.ends_with(".rs") => "your instructor marks your code".to_owned(),
        Standing::HandedIn => format!("{} is there", part.file),
        Standing::NotHandedIn => format!("{} is not there yet", part.file),
        standing => standing.words().to_owned(),
    }
}

/// "2 of 5 checks pass". Rules are not counted.
fn passing_checks(part: &PartGrade) -> String {
    let checks: Vec<_> = part.checks.iter().filter(|check| !check.rule).collect();
    let passing = checks.iter().filter(|check| check.status == CheckStatus::Pass).count();
    format!("{passing} of {} pass", counted(checks.len(), "check"))
}

fn write_checks(page: &mut Page, part: &PartGrade) {
    for check in &part.checks {
        match check.status {
            CheckStatus::Pass => page.hanging(7, "ok ", DIM, &check.title),
            CheckStatus::Fail => page.hanging(7, "XX ", BAD, &check.title),
            CheckStatus::Skip => page.hanging(7, ".. ", DIM, &check.title),
        }
    }
}
