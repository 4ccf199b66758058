//! One failure, in full: the input, what was expected and what came, and the student's own lines.

use super::page::{BAD, BOLD, DIM, GOOD, NOTICE, PLAIN, Page, styled};
use super::{chart, dialogue};
use crate::result::{CheckGrade, Remark};
use crate::text::{counted, printable, shortened};
use unicode_width::UnicodeWidthStr;

pub fn write(page: &mut Page, check: &CheckGrade) {
    let Some(failure) = &check.failure else { return page.paragraph(2, PLAIN, &check.message) };
    page.paragraph(2, PLAIN, &failure.reason);
    for remark in failure.remarks.iter().take(page.at_most(1)) {
        write_remark(page, remark);
    }
    let longest = page.at_most(2 * page.width.saturating_sub(14));
    let call = failure.call.as_ref().filter(|call| failure.dialogue.is_none() || !call.ends_with("()"));
    let facts = call
        .map(|call| ("call", PLAIN, call))
        .into_iter()
        .chain(failure.given.iter().map(|given| ("when", PLAIN, given)));
    let facts = facts.chain(failure.expected.iter().map(|expected| ("expected", GOOD, expected)));
    for (label, style, text) in facts.chain(failure.got.iter().map(|got| ("got", BAD, got))) {
        // A value is cut only where nothing is compared with it.
        let is_whole =
            label == "call" || (label != "when" && failure.expected.is_some() && failure.got.is_some());
        page.fact(label, style, &if is_whole { text.clone() } else { shortened(text, longest) });
    }
    if let Some(printed) = &failure.printed {
        let lines: Vec<&str> = printed.lines().collect();
        let shown = lines.len().min(page.at_most(3));
        let rest = if shown < lines.len() { "\n…" } else { "" };
        page.fact("printed", PLAIN, &shortened(&format!("{}{rest}", lines[..shown].join("\n")), longest));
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
        page.fact(
            "also",
            DIM,
            &format!("{}; --verbose shows all", counted(failure.remarks.len() - 1, "more place")),
        );
    }
}

fn write_remark(page: &mut Page, remark: &Remark) {
    let Some(place) = &remark.place else { return page.paragraph(2, BOLD, &remark.summary()) };
    page.paragraph(2, BOLD, &format!("{place}: {}", remark.message));
    let gutter = format!("{:>6} | ", place.line);
    let room = page.width.saturating_sub(gutter.len() + 2).max(20);
    let code: Vec<char> = place.code.replace('\t', " ").chars().collect();
    let (start, end) =
        (place.column.saturating_sub(1).min(code.len()), (place.column + place.width - 1).min(code.len()));
    let indent = code.iter().take_while(|c| c.is_whitespace()).count().min(start);
    // A long line is shown from a little before the place.
    let first = if end - indent > room { start.saturating_sub(12).max(indent) } else { indent };
    let text = |range: std::ops::Range<usize>| printable(&code[range].iter().collect::<String>());
    let lead = format!("{}{}", if first > indent { "…" } else { "" }, text(first..start));
    page.line(
        styled(DIM, &gutter)
            + &styled(PLAIN, &shortened(&format!("{lead}{}", text(start..code.len())), room)),
    );
    let carets = format!(
        "{:1$}{2}",
        "",
        lead.width(),
        "^".repeat(text(start..end).width().min(room.saturating_sub(lead.width())).max(1))
    );
    let is_inline = carets.len() + remark.label.width() < room && !remark.label.contains('\n');
    if !remark.label.is_empty() || start > indent || end < code.len() {
        let marked = if is_inline { format!("{carets} {}", remark.label) } else { carets };
        page.line(styled(DIM, &format!("{:>6} | ", "")) + &styled(BAD, marked.trim_end()));
    }
    if !is_inline && !remark.label.is_empty() {
        page.paragraph(gutter.len(), BAD, &remark.label);
    }
    for help in remark.help.iter().take(page.at_most(1)) {
        page.fact("help", NOTICE, help);
    }
}
