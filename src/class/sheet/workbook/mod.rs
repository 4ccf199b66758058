//! Reads `.xlsx` and `.ods` workbooks into cells of text. [`read`] is the only way to the libraries for them.
//!
//! A cell's text is its value, and not what its format rounds that to. A cell whose value is not clear says why.

mod ods;
mod xlsx;

use crate::error::Error;
use crate::text::printable;
use calamine::{Data, ExcelDateTime};
use jiff::SignedDuration;
use jiff::civil::{DateTime, Time};
use std::collections::BTreeMap;
use std::io::{Cursor, Read};

const ZIP_START: &[u8] = b"PK\x03\x04";
/// How an `.xls` file starts, and an `.xlsx` file that has a password.
const OLD_OFFICE_START: &[u8] = b"\xd0\xcf\x11\xe0";
const MOST_UNPACKED_BYTES: u64 = 64 << 20;
/// The most cells in a workbook, counting each sheet from A1 to its last filled row and column.
const MOST_CELLS: u64 = 2_000_000;

/// One sheet of a workbook.
pub(super) struct Tab {
    pub(super) name: String,
    pub(super) is_hidden: bool,
    /// The rows that have something in them, by their number from 0.
    pub(super) rows: BTreeMap<u32, Vec<Cell>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Cell {
    Empty,
    Text(String),
    /// It is merged with the cell on its left.
    PartOfLeft,
    /// It can't be read safely, for this reason.
    Unclear(String),
}

/// A rectangle of cells. Rows and columns are counted from 0, and the last ones are in it.
#[derive(Clone, Copy)]
struct Area {
    first_row: u32,
    first_column: u32,
    last_row: u32,
    last_column: u32,
}

/// Why a workbook is not read.
enum Refusal {
    TooLarge,
    Damaged(String),
}

impl<E: std::error::Error> From<E> for Refusal {
    fn from(why: E) -> Refusal {
        Refusal::Damaged(why.to_string())
    }
}

/// Counts a workbook's cells, so that one that is too large is refused before it fills the memory.
#[derive(Default)]
struct Size {
    earlier_sheets: u64,
    rows: u64,
    columns: u64,
}

impl Size {
    fn include(&mut self, row: u32, column: u32) -> Result<(), Refusal> {
        self.rows = self.rows.max(u64::from(row) + 1);
        self.columns = self.columns.max(u64::from(column) + 1);
        if self.rows.saturating_mul(self.columns) > MOST_CELLS - self.earlier_sheets {
            return Err(Refusal::TooLarge);
        }
        Ok(())
    }

    fn start_sheet(&mut self) {
        *self = Size { earlier_sheets: self.earlier_sheets + self.rows * self.columns, rows: 0, columns: 0 };
    }
}

impl Cell {
    pub(super) fn text(&self) -> &str {
        match self {
            Cell::Text(text) | Cell::Unclear(text) => text,
            Cell::Empty | Cell::PartOfLeft => "",
        }
    }
}

impl Tab {
    fn new(sheet: &calamine::Sheet) -> Tab {
        let is_hidden = sheet.visible != calamine::SheetVisible::Visible;
        Tab { name: printable(&sheet.name), is_hidden, rows: BTreeMap::new() }
    }

    /// `number` is the row's as a spreadsheet shows it, from 1.
    pub(super) fn cell(&self, number: u64, column: usize) -> Option<&Cell> {
        self.rows.get(&u32::try_from(number - 1).ok()?)?.get(column)
    }

    fn put(&mut self, row: u32, column: u32, cell: Cell) {
        let column = column as usize;
        let cells = self.rows.entry(row).or_default();
        if cells.len() <= column {
            cells.resize(column + 1, Cell::Empty);
        }
        cells[column] = cell;
    }

    /// Gives a merged cell's value to each of its rows, as a reader of the sheet would.
    fn merge(&mut self, area: Area) {
        let first = self.cell(u64::from(area.first_row) + 1, area.first_column as usize);
        let first = first.cloned().unwrap_or(Cell::Empty);
        for (_, cells) in self.rows.range_mut(area.first_row..=area.last_row.max(area.first_row)) {
            let start = area.first_column as usize;
            if cells.len() <= start && first == Cell::Empty {
                continue;
            }
            // A merge that runs far past the table is cut, since nothing is under it there.
            let end = (area.last_column as usize).clamp(start, cells.len().max(start) + 16);
            cells.resize(cells.len().max(end + 1), Cell::Empty);
            cells[start..=end].fill(Cell::PartOfLeft);
            cells[start] = first.clone();
        }
    }
}

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP_START) || bytes.starts_with(OLD_OFFICE_START)
}

/// Reads every sheet of the workbook. `file` names it in messages.
pub(super) fn read(file: &str, bytes: &[u8]) -> Result<Vec<Tab>, Error> {
    if bytes.starts_with(OLD_OFFICE_START) {
        return Err(Error::Usage(format!(
            "{file} is an old .xls workbook, or has a password; save it as CSV, or as .xlsx without a password"
        )));
    }
    read_zip(bytes).map_err(|refusal| match refusal {
        Refusal::TooLarge => Error::Usage(format!(
            "{file} is too large: a workbook may have {MOST_CELLS} cells and {} MiB unpacked; save the one sheet as CSV",
            MOST_UNPACKED_BYTES >> 20
        )),
        Refusal::Damaged(why) => Error::Usage(format!(
            "{file} can't be read as an .xlsx or .ods workbook ({}); save it as CSV",
            printable(&why)
        )),
    })
}

fn read_zip(bytes: &[u8]) -> Result<Vec<Tab>, Refusal> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes))?;
    let mut bytes_left = MOST_UNPACKED_BYTES;
    for at in 0..zip.len() {
        let size = std::io::copy(&mut zip.by_index(at)?.take(bytes_left + 1), &mut std::io::sink())?;
        bytes_left = bytes_left.checked_sub(size).ok_or(Refusal::TooLarge)?;
    }
    if let Ok(content) = zip.by_name("content.xml") {
        return ods::read(bytes, &std::io::read_to_string(content)?);
    }
    let settings = std::io::read_to_string(zip.by_name("xl/workbook.xml")?)?;
    xlsx::read(bytes, &settings)
}

/// A spreadsheet keeps 15 digits of a number.
const FIRST_INEXACT_NUMBER: f64 = 1e15;
/// An earlier date is a small number, or a time of day, in a cell with a date's format.
const FIRST_REAL_YEAR: i16 = 1970;

/// What a cell's format adds to the meaning of its value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Plain,
    Percent,
    /// A whole number with leading zeros, up to this many digits.
    Padded(usize),
    WithTimeOfDay,
}

pub(super) fn formula_without_value() -> Cell {
    let why = "its formula has no saved result; open the file in a spreadsheet program, recalculate it, and save it";
    Cell::Unclear(why.to_owned())
}

fn not_a_date() -> Cell {
    let why =
        "it has a date's or time's format, but no full date; enter the date, or give it a number's format";
    Cell::Unclear(why.to_owned())
}

pub(super) fn cell_of(value: &Data, format: Format) -> Cell {
    match value {
        Data::Empty => Cell::Empty,
        Data::String(text) if text.is_empty() => Cell::Empty,
        Data::String(text) => Cell::Text(text.clone()),
        Data::Bool(value) => Cell::Text(value.to_string().to_uppercase()),
        Data::Int(value) => number(*value as f64, format),
        Data::Float(value) => number(*value, format),
        Data::DateTime(value) => excel_date(value, format).unwrap_or_else(not_a_date),
        Data::DateTimeIso(text) => iso_date(text).unwrap_or_else(not_a_date),
        Data::DurationIso(_) => not_a_date(),
        Data::Error(error) => {
            let error = crate::text::printable(&error.to_string());
            Cell::Unclear(format!("it has the error {error}; fix the cell, or empty it"))
        }
    }
}

/// The number without the noise of binary fractions, as in 2.4999999999999996.
fn without_noise(value: f64) -> f64 {
    // Adding zero turns -0 into 0.
    format!("{value:.9}").parse().unwrap_or(value) + 0.0
}

fn number(value: f64, format: Format) -> Cell {
    if value.abs() >= FIRST_INEXACT_NUMBER {
        return Cell::Unclear("its number is too long to be kept exactly; enter it as text".to_owned());
    }
    Cell::Text(match format {
        Format::Percent => format!("{}%", without_noise(value * 100.0)),
        Format::Padded(digits) => format!("{:0digits$}", without_noise(value)),
        Format::Plain | Format::WithTimeOfDay => without_noise(value).to_string(),
    })
}

fn excel_date(value: &ExcelDateTime, format: Format) -> Option<Cell> {
    if value.is_duration() {
        return None;
    }
    let (year, month, day, hour, minute, second, millisecond) = value.to_ymd_hms_milli();
    let midnight = DateTime::new(year.try_into().ok()?, month as i8, day as i8, 0, 0, 0, 0).ok()?;
    // The time is stored as a share of a day, so 12:00 may come as 11:59:59.999.
    let seconds =
        i64::from(hour) * 3600 + i64::from(minute) * 60 + i64::from(second) + i64::from(millisecond >= 500);
    let moment = midnight.checked_add(SignedDuration::from_secs(seconds)).ok()?;
    if moment.year() < FIRST_REAL_YEAR {
        return None;
    }
    if moment.time() == Time::midnight() && format != Format::WithTimeOfDay {
        return Some(Cell::Text(moment.date().to_string()));
    }
    Some(Cell::Text(moment.to_string()))
}

fn iso_date(text: &str) -> Option<Cell> {
    let year: i16 = text.split('-').next()?.parse().ok()?;
    if year < FIRST_REAL_YEAR {
        return None;
    }
    Some(Cell::Text(text.to_owned()))
}
