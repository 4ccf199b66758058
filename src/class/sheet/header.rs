//! Splits a file or a workbook's sheet into rows around its header, and refuses one that would be misread.

use super::workbook::{Cell, Tab};
use super::{Line, Sheet, plain};
use crate::error::{Error, Result};

/// How far down a header is looked for.
const MOST_TITLE_ROWS: usize = 20;
/// The delimiters that are tried, the most usual first.
const DELIMITERS: [u8; 4] = *b",;\t|";

pub(super) fn lines(text: &str, delimiter: u8) -> Vec<Line> {
    // With this, a quote that is open at the end has a line break in it, as any other open quote has.
    let text = format!("{text}\n");
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut lines = Vec::new();
    let mut record = csv::StringRecord::new();
    let mut start = reader.position().clone();
    while reader.read_record(&mut record).expect("text in memory can be read, and rows may have any length") {
        let written = &text[start.byte() as usize..reader.position().byte() as usize];
        let empty_lines_before = written.bytes().take_while(|byte| *byte == b'\n').count();
        if written.contains(char::is_alphanumeric) {
            lines.push(Line {
                number: start.line() + empty_lines_before as u64,
                cells: record.iter().map(str::to_owned).collect(),
                has_open_quote: record.iter().any(|cell| is_left_open(cell, written)),
            });
        }
        start = reader.position().clone();
    }
    lines
}

/// Whether the cell runs over several lines only because its quote is not closed.
/// The CSV reader then goes on to the end of the file, or to the next cell that starts with a quote.
fn is_left_open(cell: &str, written: &str) -> bool {
    let is_quoted = |text: &str| written.contains(&format!("\"{}\"", text.replace('"', "\"\"")));
    cell.contains('\n') && !is_quoted(cell) && !is_quoted(cell.trim_end_matches(' '))
}

/// The rows of a table, around its header.
pub(super) struct Rows {
    pub(super) titles: Vec<Line>,
    pub(super) header: Line,
    pub(super) body: Vec<Line>,
}

impl Rows {
    fn split(mut lines: Vec<Line>, header_at: usize) -> Rows {
        let body = lines.split_off(header_at + 1);
        let header = lines.remove(header_at);
        Rows { titles: lines, header, body }
    }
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

/// The rows of a CSV file, by the delimiter that gives the best header. In a tie, the more usual one wins.
pub(super) fn rows_of_text(text: &str, known: &[&str]) -> Option<Rows> {
    let mut best_fit = HeaderFit::default();
    let mut best_rows = None;
    for delimiter in DELIMITERS {
        let all = lines(text, delimiter);
        if let Some(header) = find_header(&all, known)
            && header.fit > best_fit
        {
            best_fit = header.fit;
            best_rows = Some(Rows::split(all, header.at));
        }
    }
    best_rows
}

/// The rows of a workbook's sheet that have something in them. Each cell keeps its column.
fn lines_of_tab(tab: &Tab) -> Vec<Line> {
    let mut lines = Vec::new();
    for (row, cells) in &tab.rows {
        let cells: Vec<String> = cells.iter().map(|cell| cell.text().to_owned()).collect();
        if cells.iter().any(|cell| cell.contains(char::is_alphanumeric)) {
            lines.push(Line { number: u64::from(*row) + 1, cells, has_open_quote: false });
        }
    }
    lines
}

/// The rows of a workbook's sheet. A merged header names each of its columns.
pub(super) fn rows_of_tab(tab: &Tab, known: &[&str]) -> Option<Rows> {
    let all = lines_of_tab(tab);
    let header_at = find_header(&all, known)?.at;
    let width = all[header_at..].iter().map(|line| line.cells.len()).max().unwrap_or(0);
    let mut rows = Rows::split(all, header_at);
    let header = &mut rows.header;
    header.cells.resize(width, String::new());
    for at in 1..width {
        if tab.cell(header.number, at) == Some(&Cell::PartOfLeft) {
            header.cells[at] = header.cells[at - 1].clone();
        }
    }
    Some(rows)
}

impl Sheet {
    /// Refuses a CSV file in which a quote or a comma has moved text into another row or column.
    pub(super) fn require_cells_in_their_columns(&self) -> Result<()> {
        let mut all = self.titles.iter().chain([&self.header_line]).chain(&self.rows);
        if let Some(line) = all.find(|line| line.has_open_quote) {
            let why =
                "a quote (\") is not closed; end the cell with one, and write \"\" for a quote inside it";
            return Err(self.error(line, why));
        }
        if let Some(line) = self.rows.iter().find(|line| line.cells.len() > self.header.len())
            && !self.has_only_a_delimiter_at_each_end()
        {
            let why = "it has more cells than the header; put quotes around a cell with a comma in it";
            return Err(self.error(line, why));
        }
        Ok(())
    }

    /// Some programs end every row with a delimiter. That is told from a `7,5` in every row by its numbers.
    fn has_only_a_delimiter_at_each_end(&self) -> bool {
        let is_digits = |cell: &str| cell.trim().parse::<i64>().is_ok();
        let has_one_empty_cell_more = |line: &Line| {
            line.cells.len() == self.header.len() + 1 && line.cell(self.header.len()).is_empty()
        };
        let may_have_a_split_number =
            |line: &Line| line.cells.windows(2).any(|pair| is_digits(&pair[0]) && is_digits(&pair[1]));
        self.rows.len() > 1
            && self.rows.iter().all(|line| has_one_empty_cell_more(line) && !may_have_a_split_number(line))
    }

    /// Refuses a sheet whose header is not clear, or that has a cell such as `#REF!` in one of these columns.
    ///
    /// Only the rows that are `checked` are looked at.
    pub(crate) fn require_readable(&self, names: &[&str], checked: impl Fn(&Line) -> bool) -> Result<()> {
        self.require_clear_header(names)?;
        let Some(tab) = &self.tab else { return Ok(()) };
        let columns = self.columns(names);
        for line in self.rows.iter().filter(|line| checked(line)) {
            for &at in &columns {
                if let Some(Cell::Unclear(why)) = tab.cell(line.number, at) {
                    return Err(Error::Usage(format!("{}: {why}", self.place(line, at))));
                }
            }
        }
        Ok(())
    }

    /// Refuses a header under a row that looks like a student's. It may be an id such as `sid`, or have been sorted there.
    fn require_clear_header(&self, names: &[&str]) -> Result<()> {
        let Some(above) = self.titles.last() else { return Ok(()) };
        let Some(column) = self.columns(names).into_iter().min() else { return Ok(()) };
        let width = |line: &Line| line.cells.iter().filter(|cell| !cell.trim().is_empty()).count();
        let is_set_apart = above.number + 1 < self.header_line.number && width(&self.header_line) > 1;
        let cell = above.cell(column);
        let is_known = names.iter().any(|name| plain(name) == plain(cell));
        if is_set_apart || is_known || width(above) < width(&self.header_line) || !may_be_an_id(cell) {
            return Ok(());
        }
        let why = format!(
            "`{}` looks like a header, but `{cell}` above it looks like a student; make a header the first line",
            self.header[column]
        );
        Err(self.error(&self.header_line, &why))
    }
}

fn may_be_an_id(cell: &str) -> bool {
    !cell.is_empty() && cell.chars().all(|c| c.is_alphanumeric() || "._-@+".contains(c))
}
