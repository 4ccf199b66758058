//! Tables as spreadsheets save them.

mod header;
pub(crate) mod moment;
mod workbook;
#[cfg(test)]
mod workbook_tests;
mod writing;

pub use writing::{guarded, to_csv};

use crate::error::{AtPath, Error, Result};
use crate::read::{Entry, decode};
use header::{Rows, rows_of_tab, rows_of_text};
use std::path::Path;
use workbook::{Cell, Tab};

/// In place of a score, in any letter case, it says that the student is excused. The word is Canvas's.
pub(crate) const EXCUSED: &str = "EX";
const LARGEST_SHEET: u64 = 32 << 20;
const TOTAL_LABELS: [&str; 5] = ["total", "totals", "grandtotal", "average", "median"];
const FORMULA_STARTS: [char; 11] = ['=', '+', '-', '@', '\t', '\r', '\n', '＝', '＋', '－', '＠'];

/// A table that was read from a CSV file, or from one sheet of a workbook.
pub struct Sheet {
    pub name: String,
    pub header: Vec<String>,
    /// A row that sums up the others is among them, since only the class tells it from a student's.
    pub rows: Vec<Line>,
    header_line: Line,
    /// The rows above the header.
    titles: Vec<Line>,
    /// The encoding that a CSV file was read in, unless that is UTF-8.
    other_encoding: Option<&'static str>,
    /// `None` for a CSV file.
    tab: Option<Tab>,
}

/// A row of a sheet.
pub struct Line {
    pub number: u64,
    pub cells: Vec<String>,
    has_open_quote: bool,
}

/// A header or a word, without its case, spaces and punctuation.
pub fn plain(text: &str) -> String {
    text.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}

/// Whether the cell is a word such as `Total`.
pub(crate) fn is_total_label(cell: &str) -> bool {
    TOTAL_LABELS.contains(&plain(cell).as_str())
}

/// Tells in which encoding a file was read. A short text may fit several, so the user should know.
fn encoding_note(file: &str, encoding: &str) -> String {
    format!("{file} is not UTF-8, and was read as {encoding}; if a letter is wrong, save it as UTF-8")
}

impl Sheet {
    /// Reads a sheet whose header is the row near the top that has the most `known` cells. `None` if none has any.
    pub fn open(path: &Path, known: &[&str]) -> Result<Option<Sheet>> {
        let mut sheets = Sheet::open_all(path, known)?;
        sheets.retain(|sheet| !sheet.is_hidden());
        if sheets.len() > 1 {
            return Err(several_tabs(path, sheets.iter().filter_map(|sheet| sheet.tab.as_ref())));
        }
        let Some(sheet) = sheets.pop() else { return Ok(None) };
        sheet.require_readable(known, |line| !sheet.looks_like_total(line))?;
        Ok(Some(sheet))
    }

    /// Reads a CSV file, or each sheet of a workbook, that has a header. Hidden sheets are among them.
    ///
    /// Call [`Sheet::require_readable`] on those that are used.
    pub(crate) fn open_all(path: &Path, known: &[&str]) -> Result<Vec<Sheet>> {
        let bytes = bytes_of(path)?;
        let file = path.display().to_string();
        if workbook::is_workbook(&bytes) {
            let mut sheets = Vec::new();
            for tab in workbook::read(&file, &bytes)? {
                let name = format!("{file}, sheet `{}`", tab.name);
                if let Some(rows) = rows_of_tab(&tab, known) {
                    sheets.push(Sheet { tab: Some(tab), ..Sheet::of(name, rows) });
                }
            }
            return Ok(sheets);
        }
        let decoded = decode(&bytes);
        let Some(rows) = rows_of_text(&decoded.text, known) else { return Ok(Vec::new()) };
        let sheet = Sheet { other_encoding: decoded.other_encoding, ..Sheet::of(file, rows) };
        sheet.require_cells_in_their_columns()?;
        Ok(vec![sheet])
    }

    /// The sheet, without the rows that repeat its header.
    fn of(name: String, rows: Rows) -> Sheet {
        let Rows { titles, header: header_line, mut body } = rows;
        let header: Vec<String> = header_line.cells.iter().map(|cell| cell.trim().to_owned()).collect();
        let words = |cells: &[String]| -> Vec<String> {
            cells.iter().map(|cell| plain(cell)).filter(|word| !word.is_empty()).collect()
        };
        let header_words = words(&header);
        // One word alone may be an id.
        if header_words.len() > 1 {
            body.retain(|line| line.has_open_quote || words(&line.cells) != header_words);
        }
        Sheet { name, header, rows: body, header_line, titles, other_encoding: None, tab: None }
    }

    /// Whether the row starts with a word such as `Total`, which may also be a student's name or a team's.
    pub(crate) fn has_total_label(&self, line: &Line) -> bool {
        let first_column = self.header.iter().position(|cell| !cell.is_empty());
        is_total_label(line.cell(0)) || is_total_label(line.cell(first_column))
    }

    /// Whether the row has such a label, and otherwise only numbers or formulas.
    pub(crate) fn looks_like_total(&self, line: &Line) -> bool {
        let is_number = |at: &usize| {
            let is_unclear = matches!(
                self.tab.as_ref().and_then(|tab| tab.cell(line.number, *at)),
                Some(Cell::Unclear(_))
            );
            let cell = line.cell(*at);
            is_unclear || (cell.starts_with(|c: char| c.is_ascii_digit()) && !cell.contains('@'))
        };
        let others: Vec<usize> =
            (0..line.cells.len()).filter(|at| !line.cell(*at).is_empty()).skip(1).collect();
        self.has_total_label(line) && !others.is_empty() && others.iter().all(is_number)
    }

    /// The rows above the header.
    pub(crate) fn titles(&self) -> &[Line] {
        &self.titles
    }

    /// What to tell of the file's encoding, if it is not UTF-8.
    pub(crate) fn encoding_note(&self) -> Option<String> {
        Some(encoding_note(&self.name, self.other_encoding?))
    }

    pub(crate) fn is_hidden(&self) -> bool {
        self.tab.as_ref().is_some_and(|tab| tab.is_hidden)
    }

    /// Where a cell is, for messages.
    pub(crate) fn place(&self, line: &Line, column: usize) -> String {
        if self.tab.is_none() {
            return format!("{}, line {}", self.name, line.number);
        }
        format!("{}, cell {}{}", self.name, column_letters(column), line.number)
    }

    /// The first of the names that the header has.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.columns(&[name]).first().copied())
    }

    pub fn columns(&self, names: &[&str]) -> Vec<usize> {
        names
            .iter()
            .flat_map(|name| (0..self.header.len()).filter(|at| plain(&self.header[*at]) == plain(name)))
            .collect()
    }

    pub fn error(&self, line: &Line, why: &str) -> Error {
        let word = if self.tab.is_some() { "row" } else { "line" };
        let note = self.encoding_note().map_or(String::new(), |note| format!(" ({note})"));
        Error::Usage(format!("{}, {word} {}: {why}{note}", self.name, line.number))
    }
}

/// A column as a spreadsheet names it: A to Z, then AA.
fn column_letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 {
        return last.to_string();
    }
    format!("{}{last}", column_letters(column / 26 - 1))
}

fn several_tabs<'a>(path: &Path, tabs: impl Iterator<Item = &'a Tab>) -> Error {
    let names = crate::text::joined(tabs.map(|tab| format!("`{}`", tab.name)), ", ");
    Error::Usage(format!(
        "{} has several sheets that could be meant: {names}; hide or remove all but one",
        path.display()
    ))
}

/// The text of a file without a header. The cells of a workbook's row have tabs between them.
///
/// An encoding other than UTF-8 is named in `notes`.
pub fn text_of(path: &Path, notes: &mut Vec<String>) -> Result<String> {
    let bytes = bytes_of(path)?;
    if !workbook::is_workbook(&bytes) {
        let decoded = decode(&bytes);
        notes.extend(
            decoded.other_encoding.map(|encoding| encoding_note(&path.display().to_string(), encoding)),
        );
        return Ok(decoded.text);
    }
    let mut tabs = workbook::read(&path.display().to_string(), &bytes)?;
    tabs.retain(|tab| !tab.is_hidden && !tab.rows.is_empty());
    if tabs.len() > 1 {
        return Err(several_tabs(path, tabs.iter()));
    }
    let mut text = String::new();
    for (row, cells) in tabs.iter().flat_map(|tab| &tab.rows) {
        for (at, cell) in cells.iter().enumerate() {
            if let Cell::Unclear(why) = cell {
                let place = format!("{}, cell {}{}", path.display(), column_letters(at), row + 1);
                return Err(Error::Usage(format!("{place}: {why}")));
            }
        }
        text += &crate::text::joined(cells.iter().map(Cell::text), "\t");
        text.push('\n');
    }
    Ok(text)
}

pub(crate) fn bytes_of(path: &Path) -> Result<Vec<u8>> {
    // A sheet that can't be opened is a wrong argument, and not a fault of the grader's.
    if path.is_dir() {
        return Err("it is a folder").reading(path);
    }
    std::fs::File::open(path).reading(path)?;
    Ok(Entry::on_disk(path.display().to_string(), path).bytes(LARGEST_SHEET)?)
}

impl Line {
    /// A cell's text, without the spaces around it or the `'` that kept it from being a formula.
    pub fn cell(&self, column: impl Into<Option<usize>>) -> &str {
        let Some(at) = column.into() else { return "" };
        let Some(cell) = self.cells.get(at) else { return "" };
        let cell = cell.trim();
        if let Some(rest) = cell.strip_prefix('\'')
            && (rest.starts_with(FORMULA_STARTS) || rest.parse::<u128>().is_ok())
        {
            return rest;
        }
        cell
    }
}

/// Reads a number from 0 to `most`, with a decimal point or comma.
///
/// `1,000` is a thousand to some and one to others, so only `most` can tell.
pub fn number(cell: &str, most: f64) -> std::result::Result<f64, String> {
    let text = cell.replace(',', ".");
    let allowed = 0.0..=most;
    let value = match text.parse::<f64>() {
        Ok(value) if allowed.contains(&value) => value,
        _ => return Err(format!("`{cell}` is not a number from 0 to {most}")),
    };
    let (whole, decimals) = text.split_once('.').unwrap_or_default();
    let may_be_thousands = decimals.len() == 3 && !whole.is_empty() && !whole.starts_with('0');
    let thousands = value * 1000.0;
    if may_be_thousands && allowed.contains(&thousands) {
        return Err(format!(
            "`{cell}` could be {value} or {thousands}; write it with fewer decimals or none"
        ));
    }
    Ok(crate::text::rounded(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_in_either_spelling_or_refused() {
        assert_eq!(
            ["2,5", "2.50", "2,000", ".5"].map(|cell| number(cell, 2.5).unwrap()),
            [2.5, 2.5, 2.0, 0.5]
        );
        for cell in ["3", "-1", "80%", "inf", "NaN", "1,2.3", "2/2"] {
            assert!(number(cell, 2.5).is_err(), "{cell}");
        }
        assert!(number("1,000", 2000.0).unwrap_err().contains("1 or 1000"));
    }
}
