//! Tables as spreadsheets save them, and CSV in which a student's text stays text.

use crate::error::{AtPath, Error, Result};
use crate::read::{Entry, decode};
use std::path::Path;

const LARGEST_SHEET: u64 = 32 << 20;
/// How far down a header is looked for.
const MOST_TITLE_ROWS: usize = 20;
const SUMMARY_ROWS: [&str; 5] = ["total", "totals", "grandtotal", "average", "median"];
const FORMULA_STARTS: [char; 11] = ['=', '+', '-', '@', '\t', '\r', '\n', '＝', '＋', '－', '＠'];

pub struct Sheet {
    pub name: String,
    pub header: Vec<String>,
    pub rows: Vec<Line>,
}

pub struct Line {
    pub number: u64,
    pub cells: Vec<String>,
}

/// A header or a word, without its case, spaces and punctuation.
pub fn plain(text: &str) -> String {
    text.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}

fn lines(text: &str, delimiter: u8) -> Vec<Line> {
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

impl Sheet {
    /// The header is the row near the top that has the most of these cells. `None` if there is none.
    pub fn open(path: &Path, known: &[&str]) -> Result<Option<Sheet>> {
        let (name, text) = (path.display().to_string(), text_of(path)?);
        let is_known = |cell: &&String| known.iter().any(|name| plain(name) == plain(cell));
        let tables = b"|\t;,".iter().filter_map(|delimiter| {
            let mut rows = lines(&text, *delimiter);
            // A title may be a known word too, but it is not as wide as a header.
            let fullness = |line: &Line| {
                (
                    line.cells.iter().filter(is_known).count(),
                    line.cells.iter().filter(|cell| !cell.is_empty()).count(),
                )
            };
            let (at, best) = rows
                .iter()
                .take(MOST_TITLE_ROWS)
                .map(fullness)
                .enumerate()
                .rev()
                .max_by_key(|(_, best)| *best)
                .filter(|(_, best)| best.0 > 0)?;
            let header =
                rows.drain(..=at).next_back()?.cells.iter().map(|cell| cell.trim().to_owned()).collect();
            Some((best, Sheet { name: name.clone(), header, rows }))
        });
        let Some((_, mut sheet)) = tables.max_by_key(|(best, _)| *best) else { return Ok(None) };
        let repeats_header = |line: &Line| {
            line.cells.iter().map(|cell| plain(cell)).eq(sheet.header.iter().map(|cell| plain(cell)))
        };
        sheet.rows.retain(|line| !repeats_header(line) && !SUMMARY_ROWS.contains(&&*plain(line.cell(0))));
        let width = sheet.header.len();
        match sheet.rows.iter().find(|line| line.cells.iter().skip(width).any(|cell| !cell.trim().is_empty()))
        {
            Some(long) => Err(sheet.error(
                long,
                "it has more cells than the header; put quotes around a cell with a comma in it",
            )),
            None => Ok(Some(sheet)),
        }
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
        Error::Usage(format!("{}, line {}: {why}", self.name, line.number))
    }
}

pub fn text_of(path: &Path) -> Result<String> {
    // A sheet that can't be opened is a wrong argument, and not a fault of the grader's.
    if path.is_dir() {
        return Err("it is a folder").reading(path);
    }
    std::fs::File::open(path).reading(path)?;
    let bytes = Entry::on_disk(path.display().to_string(), path).bytes(LARGEST_SHEET)?;
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err(Error::Usage(format!("{} is a workbook; save it as CSV", path.display())));
    }
    Ok(decode(&bytes).text)
}

impl Line {
    /// Without the spaces around it, or the `'` that kept it from being a formula.
    pub fn cell(&self, column: impl Into<Option<usize>>) -> &str {
        let cell = column.into().and_then(|at| self.cells.get(at)).map_or("", |cell| cell.trim());
        cell.strip_prefix('\'')
            .filter(|rest| rest.starts_with(FORMULA_STARTS) || rest.parse::<u128>().is_ok())
            .unwrap_or(cell)
    }
}

/// With a decimal point or comma. `1,000` is a thousand to some and one to others, so only `most` can tell.
pub fn number(cell: &str, most: f64) -> std::result::Result<f64, String> {
    let text = cell.replace(',', ".");

    let grouped = text
        .split_once('.')
        .filter(|(whole, rest)| rest.len() == 3 && !whole.starts_with('0') && !whole.is_empty());
    match text.parse::<f64>() {
        Ok(value) if grouped.is_some() && (0.0..=most).contains(&(value * 1000.0)) => Err(format!(
            "`{cell}` could be {value} or {}; write it with fewer decimals or none",
            value * 1000.0
        )),
        Ok(value) if (0.0..=most).contains(&value) => Ok(crate::text::rounded(value)),
        _ => Err(format!("`{cell}` is not a number from 0 to {most}")),
    }
}

/// For text that a student could have chosen.
pub fn guarded(text: &str) -> String {
    let text = crate::text::printable(text);
    if text.trim_start_matches(' ').starts_with(FORMULA_STARTS) { format!("'{text}") } else { text }
}

/// Text is quoted, so that no delimiter splits it. The byte order mark tells Excel that it is UTF-8.
pub fn to_csv(rows: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
    let cell = |text: &String| match text.contains([',', ';', '"', '\n', '\r', '\t', '\'']) {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text.clone(),
    };
    let lines: String =
        rows.into_iter().map(|row| crate::text::joined(row.iter().map(cell), ",") + "\r\n").collect();
    let mark = if lines.is_ascii() { "" } else { "\u{feff}" };
    format!("{mark}{lines}").into_bytes()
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

    #[test]
    fn guarded_text_comes_back_as_it_was() {
        for text in ["=1+1", "a;b", "say \"x\",\ny", "＠x", "'quoted'"] {
            let bytes = to_csv([vec![guarded(text), "end".to_owned()]]);
            let line = lines(&decode(&bytes).text, b',').remove(0);
            assert!(!line.cells[0].starts_with(FORMULA_STARTS));
            assert_eq!((line.cell(0), line.cell(1)), (text, "end"));
        }
    }
}
