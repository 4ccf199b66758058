//! Reads `.xlsx` and `.ods` workbooks into cells of text. [`read`] is the only way to the libraries for them.
//!
//! A cell's text is its value, and not what its format rounds that to. A cell whose value is not clear says why.

mod ods;
mod value;
mod xlsx;

use crate::error::Error;
use crate::text::printable;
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
