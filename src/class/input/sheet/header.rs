//! Splits a file or a workbook's sheet into rows, and finds the header among the titles at the top.

use super::{Line, plain};
use crate::class::input::workbook::{Cell, Tab};

/// How far down a header is looked for.
const MOST_TITLE_ROWS: usize = 20;
/// The delimiters that are tried, the most usual first.
const DELIMITERS: [u8; 4] = *b",;\t|";

pub(super) fn lines(text: &str, delimiter: u8) -> Vec<Line> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let lines = reader.into_records().flatten().map(|record| Line {
        number: record.position().map_or(0, csv::Position::line),
        cells: record.iter().map(str::to_owned).collect(),
    });
    lines.filter(|line| line.cells.iter().any(|cell| cell.contains(char::is_alphanumeric))).collect()
}

/// How much a row looks like a header. A title may be a known word too, but it is not as wide as a header.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct HeaderFit {
    known_cells: usize,
    filled_cells: usize,
}

impl HeaderFit {
    fn of(line: &Line, known: &[&str]) -> HeaderFit {
        let is_known = |cell: &&String| known.iter().any(|name| plain(name) == plain(cell));
        HeaderFit {
            known_cells: line.cells.iter().filter(is_known).count(),
            filled_cells: line.cells.iter().filter(|cell| !cell.is_empty()).count(),
        }
    }
}

/// The row near the top that looks most like a header.
struct Header {
    at: usize,
    fit: HeaderFit,
}

fn find_header(lines: &[Line], known: &[&str]) -> Option<Header> {
    let mut best: Option<Header> = None;
    for (at, line) in lines.iter().enumerate().take(MOST_TITLE_ROWS) {
        let fit = HeaderFit::of(line, known);
        if fit.known_cells > 0 && best.as_ref().is_none_or(|best| fit > best.fit) {
            best = Some(Header { at, fit });
        }
    }
    best
}

/// The lines from the header on, by the delimiter that gives the best header. In a tie, the more usual one wins.
pub(super) fn lines_from_header(text: &str, known: &[&str]) -> Vec<Line> {
    let mut best_fit = HeaderFit::default();
    let mut best_lines = Vec::new();
    for delimiter in DELIMITERS {
        let mut all = lines(text, delimiter);
        if let Some(header) = find_header(&all, known)
            && header.fit > best_fit
        {
            best_fit = header.fit;
            best_lines = all.split_off(header.at);
        }
    }
    best_lines
}

/// The rows of a workbook's sheet that have something in them. Each cell keeps its column.
fn lines_of_tab(tab: &Tab) -> Vec<Line> {
    let mut lines = Vec::new();
    for (row, cells) in &tab.rows {
        let cells: Vec<String> = cells.iter().map(|cell| cell.text().to_owned()).collect();
        if cells.iter().any(|cell| cell.contains(char::is_alphanumeric)) {
            lines.push(Line { number: u64::from(*row) + 1, cells });
        }
    }
    lines
}

/// The lines of a workbook's sheet from the header on. A merged header names each of its columns.
pub(super) fn tab_from_header(tab: &Tab, known: &[&str]) -> Vec<Line> {
    let mut all = lines_of_tab(tab);
    let Some(header) = find_header(&all, known) else { return Vec::new() };
    let mut lines = all.split_off(header.at);
    let width = lines.iter().map(|line| line.cells.len()).max().unwrap_or(0);
    let header = &mut lines[0];
    header.cells.resize(width, String::new());
    for at in 1..width {
        if tab.cell(header.number, at) == Some(&Cell::PartOfLeft) {
            header.cells[at] = header.cells[at - 1].clone();
        }
    }
    lines
}
