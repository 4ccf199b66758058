//! One failure, in full: the input, what was expected and what came, and what is said of the student's own lines.

use super::page::{BAD, BOLD, DIM, GOOD, NOTICE, PLAIN, Page, styled};
use super::{chart, dialogue};
use crate::result::{Chart, CheckGrade, Failure, Place, Remark};
use crate::text::{counted, joined, printable, shortened};
use unicode_width::UnicodeWidthStr;

/// Writes why a check failed.
pub(super) fn write(page: &mut Page, check: &CheckGrade) {
    let Some(failure) = &check.failure else {
        page.paragraph(2, PLAIN, &check.message);
        return;
    };
    write_details(page, failure, check.chart.as_ref());
}

pub(super) fn write_details(page: &mut Page, failure: &Failure, chart: Option<&Chart>) {
    page.paragraph(2, PLAIN, &failure.reason);
    let (warnings, errors): (Vec<&Remark>, Vec<&Remark>) =
        failure.remarks.iter().partition(|remark| remark.is_warning());
    write_errors(page, &errors);
    write_input(page, failure);
    write_answers(page, failure);
    if let Some(printed) = &failure.printed {
        write_printed(page, printed);
    }
    if let Some(dialogues) = &failure.dialogue {
        dialogue::write(page, dialogues);
    }
    if let Some(chart) = chart {
        chart::write_histogram(page, chart);
    }
    write_warnings(page, &warnings);
    for help in failure.help.iter().take(page.at_most(2)) {
        page.fact("help", NOTICE, help);
    }
    if errors.len() > page.at_most(1) {
        let more = counted(errors.len() - 1, "more place");
        page.fact("also", DIM, &format!("{more}; --verbose shows all"));
    }
}

/// The text, cut to about two lines unless the page is verbose.
fn brief(page: &Page, text: &str) -> String {
    shortened(text, page.at_most(2 * page.width.saturating_sub(14)))
}

fn write_input(page: &mut Page, failure: &Failure) {
    if let Some(call) = &failure.call {
        let adds_nothing = failure.dialogue.is_some() && call.ends_with("()");
        if !adds_nothing {
            page.fact("call", PLAIN, call);
        }
    }
    for given in &failure.given {
        page.fact("when", PLAIN, &brief(page, given));
    }
}

/// Writes what was expected and what came. A value is cut only where nothing is compared with it.
fn write_answers(page: &mut Page, failure: &Failure) {
    match (&failure.expected, &failure.got) {
        (Some(expected), Some(got)) => {
            page.fact("expected", GOOD, expected);
            page.fact("got", BAD, got);
        }
        (Some(expected), None) => page.fact("expected", GOOD, &brief(page, expected)),
        (None, Some(got)) => page.fact("got", BAD, &brief(page, got)),
        (None, None) => {}
    }
}

fn write_printed(page: &mut Page, printed: &str) {
    let mut lines: Vec<&str> = printed.lines().collect();
    if lines.len() > page.at_most(3) {
        lines.truncate(page.at_most(3));
        lines.push("…");
    }
    page.fact("printed", PLAIN, &brief(page, &lines.join("\n")));
}

/// A remark that has taken this many lines of a short report gets no second piece of advice.
const FULL_REMARK_LINES: usize = 9;
const MOST_BRIEF_WARNINGS: usize = 3;
const MOST_TIPS: usize = 10;

/// Clippy's tips for these parts, with colour codes.
pub(crate) fn tips(parts: &[String], tips: &[Remark], width: usize) -> String {
    let mut page = Page { width, verbose: true, lines: Vec::new() };
    let parts = joined(parts, ", ");
    if tips.is_empty() {
        page.paragraph(0, BOLD, &format!("Clippy has no tips for {parts}."));
    } else {
        page.paragraph(0, BOLD, &format!("Clippy has {} for {parts}.", counted(tips.len(), "tip")));
        page.paragraph(0, PLAIN, "Tips are optional. Check again after you change your code.");
    }
    for tip in tips.iter().take(MOST_TIPS) {
        page.gap();
        write_whole(&mut page, tip);
    }
    if tips.len() > MOST_TIPS {
        page.gap();
        page.paragraph(2, DIM, &format!("and {} more, after you follow these", tips.len() - MOST_TIPS));
    }
    page.text()
}

/// Writes the first remark whole. A verbose page has the later ones too, without their notes.
pub(super) fn write_errors(page: &mut Page, errors: &[&Remark]) {
    let Some((first, later)) = errors.split_first() else { return };
    write_whole(page, first);
    for remark in later.iter().take(page.at_most(0)) {
        write_headline_and_code(page, remark);
        if let Some(help) = remark.help.first() {
            page.fact("help", NOTICE, help);
        }
    }
}

/// Writes the compiler's warnings. A short report has the first with its code, and a line each for the next few.
pub(super) fn write_warnings(page: &mut Page, warnings: &[&Remark]) {
    for (index, warning) in warnings.iter().enumerate().take(page.at_most(MOST_BRIEF_WARNINGS)) {
        if page.verbose {
            write_whole(page, warning);
        } else if index == 0 {
            write_headline_and_code(page, warning);
        } else {
            write_headline(page, warning);
        }
    }
    if warnings.len() > page.at_most(MOST_BRIEF_WARNINGS) {
        let more = counted(warnings.len() - MOST_BRIEF_WARNINGS, "more warning");
        page.fact("also", DIM, &format!("{more}; --verbose shows all"));
    }
}

/// Writes a remark with its code, its notes and its advice.
fn write_whole(page: &mut Page, remark: &Remark) {
    let start = page.lines.len();
    write_headline_and_code(page, remark);
    for note in &remark.notes {
        page.fact("note", PLAIN, note);
    }
    for (index, help) in remark.help.iter().enumerate() {
        if index == 0 || page.lines.len() - start < page.at_most(FULL_REMARK_LINES) {
            page.fact("help", NOTICE, help);
        }
    }
}

fn write_headline(page: &mut Page, remark: &Remark) {
    match &remark.place {
        Some(place) => page.paragraph(2, BOLD, &format!("{place}: {}", remark.message)),
        None => page.paragraph(2, BOLD, &remark.summary()),
    }
}

fn write_headline_and_code(page: &mut Page, remark: &Remark) {
    write_headline(page, remark);
    if let Some(place) = &remark.place {
        write_code(page, place, &remark.label);
    }
}

/// Writes the student's line, and under it the carets and their label.
fn write_code(page: &mut Page, place: &Place, label: &str) {
    let gutter = format!("{:>6} | ", place.line);
    let room = page.width.saturating_sub(gutter.len() + 2).max(20);
    let excerpt = Excerpt::of(place, room);
    page.line(styled(DIM, &gutter) + &styled(PLAIN, &excerpt.code));
    if label.is_empty() && excerpt.marks_whole_line {
        return;
    }
    let empty_gutter = styled(DIM, &format!("{:>6} | ", ""));
    let label_fits = excerpt.carets.len() + label.width() < room && !label.contains('\n');
    if label_fits {
        let marked = format!("{} {label}", excerpt.carets);
        page.line(empty_gutter + &styled(BAD, marked.trim_end()));
        return;
    }
    page.line(empty_gutter + &styled(BAD, &excerpt.carets));
    if !label.is_empty() {
        page.paragraph(gutter.len(), BAD, label);
    }
}

/// As much of a line of code as there is room for, and the carets that point at a place in it.
struct Excerpt {
    code: String,
    carets: String,
    marks_whole_line: bool,
}

impl Excerpt {
    fn of(place: &Place, room: usize) -> Excerpt {
        let line: Vec<char> = place.code.replace('\t', " ").chars().collect();
        let text = |chars: &[char]| printable(&String::from_iter(chars));
        let start = place.column.saturating_sub(1).min(line.len());
        let end = (place.column + place.width - 1).min(line.len());
        let indent = line.iter().take_while(|c| c.is_ascii_whitespace()).count().min(start);
        // A long line is shown from a little before the place.
        let first = if end - indent > room { start.saturating_sub(12).max(indent) } else { indent };
        let ellipsis = if first > indent { "…" } else { "" };
        let before = format!("{ellipsis}{}", text(&line[first..start]));
        let marked_width = text(&line[start..end]).width().min(room.saturating_sub(before.width()));
        Excerpt {
            code: shortened(&format!("{before}{}", text(&line[start..])), room),
            carets: " ".repeat(before.width()) + &"^".repeat(marked_width.max(1)),
            marks_whole_line: start == indent && end == line.len(),
        }
    }
}
