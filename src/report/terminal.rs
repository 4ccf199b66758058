//! The report that a student reads: the score, a line for each part, and the one failure to look at next.

use super::page::{BAD, BOLD, DIM, GOOD, NOTICE, PLAIN, Page, styled};
use super::{chart, failure, parts};
use crate::result::{CheckGrade, CheckStatus, Failure, Grade, PartGrade, PartStatus, Standing};
use crate::text::{counted, joined, rounded};

/// How much room a report has, and how much it tells.
pub struct View {
    pub width: usize,
    /// The lines that there is room for. Past them, the parts' lines are folded together.
    pub height: usize,
    pub verbose: bool,
    /// The command that made this report, without `--only`; `None` where it can't be run.
    pub command: Option<String>,
}

impl View {
    /// The view for a file or a log.
    pub fn full() -> View {
        View { width: 100, height: usize::MAX, verbose: true, command: None }
    }
}

/// How the parts are listed.
#[derive(Clone, Copy)]
enum Layout {
    LinePerPart,
    Folded,
}

/// The report, with colour codes. `anstream` takes them out where they are not wanted.
pub fn coloured(grade: &Grade, view: &View) -> String {
    let mut page = report_page(grade, view, Layout::LinePerPart);
    if !view.verbose && page.lines.len() > view.height {
        page = report_page(grade, view, Layout::Folded);
    }
    page.text()
}

/// One part's failure, with colour codes, while other parts are still being checked.
pub(crate) fn first_failure(part: &str, found: &Failure, view: &View) -> String {
    let mut page = Page { width: view.width, verbose: false, lines: Vec::new() };
    page.paragraph(0, BAD.bold(), &format!("{part} fails. Other parts are still being checked."));
    failure::write_details(&mut page, found, None);
    page.text()
}

/// The report, without colour codes.
pub fn plain(grade: &Grade, view: &View) -> String {
    stripped(&coloured(grade, view))
}

/// One check's failure alone, for a format that has its own headings.
pub fn plain_failure(part: &PartGrade, check: &CheckGrade) -> String {
    let mut page = Page { width: 100, verbose: true, lines: Vec::new() };
    failure::write(&mut page, check);
    if part.next_check() == Some(check)
        && let Some(mistake) = &part.mistake
    {
        page.fact("mistake", PLAIN, &mistake.to_string());
    }
    stripped(&page.lines.join("\n"))
}

/// Every failure of a part.
pub fn plain_failures(part: &PartGrade) -> String {
    let text_of = |check: &CheckGrade| match part.failed().find(|first| first.has_same_cause(check)) {
        Some(first) if first.id != check.id => {
            format!("{}\n  The cause is that of \"{}\".\n", check.title, first.title)
        }
        _ => format!("{}\n{}", check.title, plain_failure(part, check)),
    };
    joined(part.failed().map(text_of), "\n")
}

/// The text without colour codes, and without spaces at the ends of its lines.
fn stripped(text: &str) -> String {
    anstream::adapter::strip_str(text)
        .to_string()
        .lines()
        .map(|line| format!("{}\n", line.trim_end()))
        .collect()
}

/// The report's first line: the kata and the score.
pub fn headline(grade: &Grade) -> String {
    let extra = grade.extra_score();
    let required = rounded((grade.score - extra).max(0.0));
    let mut headline = format!("{}: {required} of {}", grade.kata, counted(grade.required_max(), "point"));
    if extra > 0.0 {
        headline += &format!(", and {} extra", extra.min(grade.score));
    }
    let manual = rounded(grade.max - grade.required_max());
    if manual > 0.0 {
        headline += &format!(" ({manual} more are marked by hand)");
    }
    headline
}

fn report_page(grade: &Grade, view: &View, layout: Layout) -> Page {
    let mut page = Page { width: view.width, verbose: view.verbose, lines: Vec::new() };
    page.paragraph(0, BOLD, &headline(grade));
    match layout {
        Layout::LinePerPart => parts::write_lines(&mut page, grade),
        Layout::Folded => parts::write_folded(&mut page, grade),
    }
    let next = grade.next_part().filter(|part| !part.is_untried_extra());
    write_deductions_and_notes(&mut page, grade, next);
    if view.verbose {
        write_every_failure(&mut page, grade, view, next);
    } else if let Some(part) = next
        && let Some(check) = part.next_check()
    {
        write_failure(&mut page, view, part, check);
    }
    if view.verbose || next.is_none() {
        write_pictures(&mut page, grade);
    }
    if next.is_none() {
        write_closing_line(&mut page, grade);
    }
    page
}

/// Writes the deductions and then the notes. A long list is cut if the `next` part needs the room.
fn write_deductions_and_notes(page: &mut Page, grade: &Grade, next: Option<&PartGrade>) {
    let count = grade.deductions.len() + grade.notes.len();
    let shown = if count > 3 && next.is_some() { page.at_most(2) } else { count };
    for deduction in grade.deductions.iter().take(shown) {
        let label = format!("-{}", deduction.points);
        page.hanging(2, &format!("{label:<4} "), NOTICE, &deduction.message);
    }
    for note in grade.notes.iter().take(shown.saturating_sub(grade.deductions.len())) {
        page.hanging(2, "note ", NOTICE, note);
    }
    if count > shown {
        page.paragraph(7, DIM, &format!("and {} more; --verbose shows all", count - shown));
    }
}

/// Writes the failures of each part that is begun, and of the `next` part even if it is not.
fn write_every_failure(page: &mut Page, grade: &Grade, view: &View, next: Option<&PartGrade>) {
    let parts =
        grade.parts.iter().filter(|part| part.standing != Standing::NotStarted || Some(*part) == next);
    let mut left: Vec<(&PartGrade, &CheckGrade)> =
        parts.flat_map(|part| part.failed().map(move |it| (part, it))).collect();
    while !left.is_empty() {
        let (part, check) = left.remove(0);
        write_failure(page, view, part, check);
        let alike = left.extract_if(.., |(_, other)| other.has_same_cause(check));
        let name = |(other, check): (&PartGrade, &CheckGrade)| {
            if other.failed().count() == 1 { other.id.clone() } else { format!("\"{}\"", check.title) }
        };
        let names: Vec<String> = alike.map(name).collect();
        if !names.is_empty() {
            page.fact("also", DIM, &format!("the same cause fails {}", names.join(", ")));
        }
    }
}

/// Writes a failure under its heading. The part's mistake and replay command go with its next check only.
fn write_failure(page: &mut Page, view: &View, part: &PartGrade, check: &CheckGrade) {
    let mut heading = if view.verbose { part.id.clone() } else { format!("Next: {}", part.id) };
    let is_one_of_many = view.verbose && part.failed().count() > 1;
    if (parts::ran_and_failed(part) || is_one_of_many) && !check.rule {
        heading += &format!(", at the check \"{}\"", check.title);
    }
    page.gap();
    page.paragraph(0, BAD.bold(), &heading);
    failure::write(page, check);
    if part.next_check() != Some(check) {
        return;
    }
    if let Some(mistake) = &part.mistake {
        page.fact("mistake", NOTICE.bold(), &mistake.to_string());
    }
    if part.standing != Standing::NotStarted
        && let Some(command) = &view.command
    {
        // Never wrapped, so that it can be copied.
        page.line(styled(DIM, "  replay    ") + &styled(PLAIN, &format!("{command} --only {}", part.id)));
        if check.failure.as_ref().is_some_and(|failure| failure.call.is_some()) {
            page.line(styled(DIM, "  trace     ") + &styled(PLAIN, &trace_command(command, &part.id)));
        }
    }
}

/// The command that traces a part, made from the command that checks its kata.
pub(crate) fn trace_command(check_command: &str, part: &str) -> String {
    format!("{} {part}", check_command.replacen(" check", " trace", 1))
}

/// Draws the charts of the checks that pass.
fn write_pictures(page: &mut Page, grade: &Grade) {
    for check in grade.parts.iter().flat_map(|part| &part.checks) {
        if check.status == CheckStatus::Pass
            && let Some(picture) = &check.chart
        {
            page.gap();
            chart::write_picture(page, picture);
        }
    }
}

/// Writes the last line of a report that has no part to work on next.
fn write_closing_line(page: &mut Page, grade: &Grade) {
    page.gap();
    if grade.parts.iter().all(|part| part.status == PartStatus::Manual || part.is_untried_extra()) {
        page.paragraph(0, BOLD, nothing_checked(grade));
    } else if grade.deductions.is_empty() && !grade.is_complete() {
        page.paragraph(
            0,
            BOLD,
            "Every check that was run passes, but not all points are earned. The notes say why.",
        );
    } else if !grade.is_complete() {
        page.paragraph(0, BOLD, "Every check passes. Fix the small errors above to get those points back.");
    } else if grade.required().next().is_none() || grade.parts.iter().any(parts::is_withheld) {
        page.paragraph(0, GOOD.bold(), "Every check that was run passes.");
    } else {
        page.paragraph(0, GOOD.bold(), "Every required part above passes.");
    }
}

/// Why a report has no result of any check.
fn nothing_checked(grade: &Grade) -> &'static str {
    if grade.parts.iter().any(|part| !part.extra) {
        return "No check was run: only your instructor can grade this.";
    }
    "No check was run: this is extra credit."
}
