//! The entries of a download, and the rows of a sheet, that belong to no student.

use super::sheet::{Line, Sheet};

/// An entry or a row that was left out, and why.
pub(crate) struct Ignored {
    pub(crate) entry: String,
    pub(crate) reason: &'static str,
}

impl Ignored {
    pub(crate) fn new(entry: &str, reason: &'static str) -> Ignored {
        Ignored { entry: entry.to_owned(), reason }
    }

    pub(crate) fn row(sheet: &Sheet, line: &Line, reason: &'static str) -> Ignored {
        let first_cell = line.cells.iter().map(|cell| cell.trim()).find(|cell| !cell.is_empty());
        let entry = format!("{}, line {} ({})", sheet.name, line.number, first_cell.unwrap_or_default());
        Ignored { entry, reason }
    }
}
