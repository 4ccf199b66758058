//! What a report says about places in the student's code: errors, warnings, tips, and the lines that they point at.

use super::page::{BAD, BOLD, DIM, NOTICE, PLAIN, Page, styled};
use crate::result::{Place, Remark};
use crate::text::{counted, joined, printable, shortened};
use unicode_width::UnicodeWidthStr;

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
    page.lines.iter().map(|line| format!("{line}\n")).collect()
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
