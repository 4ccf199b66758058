//! The entries of a download, and the rows of a sheet, that belong to no student.

use super::sheet::{Line, Sheet, guarded, to_csv};
use crate::error::Result;
use std::path::Path;

pub(crate) struct Ignored {
    pub(crate) entry: String,
    pub(crate) reason: &'static str,
}

impl Ignored {
    pub(super) fn new(entry: &str, reason: &'static str) -> Ignored {
        Ignored { entry: entry.to_owned(), reason }
    }

    pub(super) fn row(sheet: &Sheet, line: &Line, reason: &'static str) -> Ignored {
        let first_cell = line.cells.iter().map(|cell| cell.trim()).find(|cell| !cell.is_empty());
        let entry = format!("{}, line {} ({})", sheet.name, line.number, first_cell.unwrap_or_default());
        Ignored { entry, reason }
    }
}

/// Writes `ignored.csv` in the output folder.
pub(crate) fn write_ignored(out: &Path, ignored: &[Ignored]) -> Result<()> {
    let mut rows = vec![vec!["entry".to_owned(), "reason".to_owned()]];
    for Ignored { entry, reason } in ignored {
        rows.push(vec![guarded(entry), reason.to_string()]);
    }
    crate::files::write(&out.join("ignored.csv"), to_csv(rows))
}
