//! The trace of a failing call: the call, a table of the lines that ran, and what is wrong with the result.

use super::rows::Rows;
use super::table::Table;
use crate::read::Submission;
use crate::report::page::{BAD, BOLD, DIM, GOOD, PLAIN, Page};
use crate::report::terminal::{View, trace_command};
use crate::result::{Failure, Remark};
use crate::text::{counted, shortened};

/// How many lines a table may have where the screen sets no limit, and with `--verbose`.
const MOST_LINES: usize = 60;
const MOST_LINES_IF_VERBOSE: usize = 2000;
/// A table gets this many lines even on a screen that has no room for them.
const FEWEST_LINES: usize = 10;

/// The trace of one failing call, with all that a report needs.
pub(crate) struct TracedCall {
    pub part: String,
    /// The title of the check.
    pub check: String,
    pub failure: Failure,
    /// The panic that ended the call, if one did.
    pub panic: Option<Remark>,
    pub rows: Rows,
    /// How many earlier calls of a test the rows leave out.
    pub earlier_calls: usize,
    /// The code that the rows point into.
    pub submission: Submission,
}

/// The trace, with colour codes.
pub(crate) fn coloured(trace: &TracedCall, view: &View) -> String {
    let new_page = || Page { width: view.width, verbose: view.verbose, lines: Vec::new() };
    let mut page = new_page();
    write_call(&mut page, trace);
    let mut ending = new_page();
    write_ending(&mut ending, trace);

    let mut room = MOST_LINES_IF_VERBOSE;
    if !view.verbose {
        // One line may go to the note on `--verbose`.
        room = view
            .height
            .saturating_sub(page.lines.len() + ending.lines.len() + 1)
            .clamp(FEWEST_LINES, MOST_LINES);
    }
    let table = Table::fitted(trace, view.width, room);
    page.lines.extend(table.lines);
    page.lines.extend(ending.lines);
    if table.is_folded
        && !view.verbose
        && let Some(command) = &view.command
    {
        page.fact("more", DIM, &format!("{} --verbose", trace_command(command, &trace.part)));
    }
    page.text()
}

/// The text, cut to about two lines unless the page is verbose.
fn brief(page: &Page, text: &str) -> String {
    shortened(text, page.at_most(2 * page.width.saturating_sub(18)))
}

fn write_call(page: &mut Page, trace: &TracedCall) {
    page.paragraph(0, BOLD, &format!("Trace of {}, at the check \"{}\"", trace.part, trace.check));
    if let Some(call) = &trace.failure.call {
        page.fact("call", PLAIN, &brief(page, call));
    }
    for given in &trace.failure.given {
        page.fact("when", PLAIN, &brief(page, given));
    }
    if trace.earlier_calls > 0 {
        let calls = counted(trace.earlier_calls, "earlier call");
        page.paragraph(
            0,
            DIM,
            &format!("This leaves out {calls} of the test; `kata trace --verbose` shows all."),
        );
    }
    page.paragraph(0, DIM, "Each row is a line that ran, with the values of its variables after it ran.");
}

fn write_ending(page: &mut Page, trace: &TracedCall) {
    let Failure { reason, expected, got, dialogue, .. } = &trace.failure;
    if trace.rows.rows.iter().flat_map(|row| &row.variables).any(|variable| variable.value == "?") {
        page.paragraph(0, DIM, "A ? is a value that can't be shown. Its type needs `#[derive(Debug)]`.");
    }
    if dialogue.is_some() {
        let difference = Failure { dialogue: dialogue.clone(), ..Failure::new(reason) };
        page.paragraph(0, PLAIN, &difference.summary());
        return;
    }
    page.paragraph(0, BAD.bold(), reason);
    if let Some(panic) = &trace.panic {
        let headline = Remark::at(panic.place.clone(), &panic.message).summary();
        for line in [headline.as_str()].into_iter().chain(panic.label.lines()) {
            page.paragraph(2, PLAIN, &brief(page, line));
        }
    }
    if let Some(expected) = expected {
        page.fact("expected", GOOD, &brief(page, expected));
    }
    if let Some(got) = got {
        page.fact("got", BAD, &brief(page, got));
    }
}
