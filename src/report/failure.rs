//! One failure, in full: the input, what was expected and what came, and the student's own lines.

use super::page::{BAD, BOLD, DIM, GOOD, NOTICE, PLAIN, Page, styled};
use super::{chart, dialogue};
use crate::result::{CheckGrade, Failure, Place, Remark};
use crate::text::{counted, printable, shortened};
use unicode_width::UnicodeWidthStr;

/// Writes why a check failed.
pub(super) fn write(page: &mut Page, check: &CheckGrade) {
    let Some(failure) = &check.failure else {
        page.paragraph(2, PLAIN, &check.message);
        return;
    };
    page.paragraph(2, PLAIN, &failure.reason);
    for remark in failure.remarks.iter().take(page.at_most(1)) {
        write_remark(page, remark);
    }
    write_input(page, failure);
    write_answers(page, failure);
    if let Some(printed) = &failure.printed {
        write_printed(page, printed);
    }
    if let Some(dialogues) = &failure.dialogue {
        dialogue::write(page, dialogues);
    }
    if let Some(chart) = &check.chart {
        chart::write_histogram(page, chart);
    }
    for help in failure.help.iter().take(page.at_most(2)) {
        page.fact("help", NOTICE, help);
    }
    if failure.remarks.len() > page.at_most(1) {
        let more = counted(failure.remarks.len() - 1, "more place");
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

fn write_remark(page: &mut Page, remark: &Remark) {
    let Some(place) = &remark.place else {
        page.paragraph(2, BOLD, &remark.summary());
        return;
    };
    page.paragraph(2, BOLD, &format!("{place}: {}", remark.message));
    write_code(page, place, &remark.label);
    for help in remark.help.iter().take(page.at_most(1)) {
        page.fact("help", NOTICE, help);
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
        let indent = line.iter().take_while(|c| c.is_whitespace()).count().min(start);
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
