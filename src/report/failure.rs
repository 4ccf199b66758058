//! One failure, in full: the input, what was expected and what came, and the student's own lines.

use super::page::{BAD, DIM, GOOD, NOTICE, PLAIN, Page};
use super::{chart, dialogue, remarks};
use crate::result::{CheckGrade, Failure, Remark};
use crate::text::{counted, shortened};

/// Writes why a check failed.
pub(super) fn write(page: &mut Page, check: &CheckGrade) {
    let Some(failure) = &check.failure else {
        page.paragraph(2, PLAIN, &check.message);
        return;
    };
    page.paragraph(2, PLAIN, &failure.reason);
    let (warnings, errors): (Vec<&Remark>, Vec<&Remark>) =
        failure.remarks.iter().partition(|remark| remark.is_warning());
    remarks::write_errors(page, &errors);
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
    remarks::write_warnings(page, &warnings);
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
