//! The joined table as a file.

use super::results::{STUDENT, TOTAL};
use super::table::{Table, TermRow};
use crate::class::input::sheet::{guarded, to_csv};
use crate::error::{Error, Result};
use std::collections::BTreeSet;

const CANVAS_HEADER: [&str; 5] = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"];

fn cell(points: &Option<f64>) -> String {
    points.map_or(String::new(), |points| points.to_string())
}

impl Table {
    pub(crate) fn to_csv(&self) -> Vec<u8> {
        let mut header = vec![STUDENT.to_owned()];
        header.extend(self.columns.iter().map(|column| guarded(column)));
        header.push(TOTAL.to_owned());
        let mut lines = vec![header];
        for row in &self.rows {
            let mut cells = vec![guarded(&row.id)];
            cells.extend(row.points.iter().map(cell));
            cells.push(cell(&row.total));
            lines.push(cells);
        }
        to_csv(lines)
    }

    /// Canvas adds up the assignments itself, so the total has a column only if `total_column` names one.
    pub(crate) fn to_canvas_csv(&self, total_column: Option<&str>) -> Result<Vec<u8>> {
        if self.rows.iter().all(|row| row.canvas.is_none()) {
            let why = "no student has a Canvas id; grade a folder with Canvas's gradebook as --roster";
            return Err(Error::Usage(why.to_owned()));
        }
        let mut header = CANVAS_HEADER.map(str::to_owned).to_vec();
        header.extend(self.canvas_columns.iter().cloned());
        header.extend(total_column.map(str::to_owned));
        let mut seen = BTreeSet::new();
        if let Some(column) = header.iter().find(|column| !seen.insert(*column)) {
            return Err(Error::Usage(format!(
                "two columns would be named `{column}`; grade each folder with its own --canvas-column"
            )));
        }
        let mut lines = vec![header];
        for row in self.rows.iter().filter(|row| self.why_not_for_canvas(row).is_none()) {
            let id = row.canvas.clone().unwrap_or_default();
            let mut cells = vec![guarded(&row.name), id, String::new(), String::new(), guarded(&row.section)];
            cells.extend(row.points.iter().map(cell));
            if total_column.is_some() {
                cells.push(cell(&row.total));
            }
            lines.push(cells);
        }
        Ok(to_csv(lines))
    }

    /// Why the student has no row in Canvas's file, if so.
    pub(crate) fn why_not_for_canvas(&self, row: &TermRow) -> Option<&'static str> {
        if row.canvas.is_none() {
            return Some("no Canvas id");
        }
        if self.rows.iter().filter(|other| other.canvas == row.canvas).count() > 1 {
            return Some("another row has the same Canvas id");
        }
        if row.points.contains(&None) {
            return Some("an empty cell would remove a grade in Canvas");
        }
        None
    }
}
