//! The joined table as a file.

use super::results::{Results, STUDENT, TOTAL};
use super::table::{Table, TermRow};
use super::total::Score;
use crate::class::people::canvas_gradebook::{is_computed_column, scaled};
use crate::class::sheet::{EXCUSED, guarded, to_csv};
use crate::error::{Error, Result};
use std::collections::BTreeSet;

const CANVAS_HEADER: [&str; 5] = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"];

fn cell(score: Score) -> String {
    match score {
        Score::Points(points) => points.to_string(),
        Score::Excused => EXCUSED.to_owned(),
        Score::Unknown => String::new(),
    }
}

/// What a file is, beside a new gradebook that is to take its place.
pub(crate) enum OldFile {
    /// A gradebook with no column that the new one lacks.
    Outdated,
    /// It is laid out as a gradebook, but someone may have added a column, or made it by hand.
    HasOtherColumns,
    NoGradebook,
}

impl OldFile {
    pub(crate) fn of(old: &[u8], new: &[u8]) -> OldFile {
        let rows_of = |bytes| csv::ReaderBuilder::new().has_headers(false).from_reader(bytes).into_records();
        let mut rows = rows_of(old);
        let Some(Ok(header)) = rows.next() else {
            return if old.is_empty() { OldFile::Outdated } else { OldFile::NoGradebook };
        };
        let is_gradebook = if header.iter().take(CANVAS_HEADER.len()).eq(CANVAS_HEADER) {
            // Canvas's own export has this header too. It has logins, and a row of points with no id.
            rows.all(|row| row.is_ok_and(|row| !row[1].is_empty() && row[3].is_empty()))
        } else {
            header.get(0) == Some(STUDENT) && header.iter().next_back() == Some(TOTAL)
        };
        let new_header = rows_of(new).flatten().next().unwrap_or_default();
        if !is_gradebook {
            OldFile::NoGradebook
        } else if header.iter().all(|column| new_header.iter().any(|new| new == column)) {
            OldFile::Outdated
        } else {
            OldFile::HasOtherColumns
        }
    }
}

/// An assignment in Canvas's file.
struct CanvasColumn<'a> {
    header: &'a str,
    /// The highest score here, and in Canvas if that is known.
    max: f64,
    possible: Option<f64>,
}

impl CanvasColumn<'_> {
    fn cell(&self, score: Score) -> String {
        match score {
            Score::Points(points) => scaled(points, self.max, self.possible).to_string(),
            other => cell(other),
        }
    }
}

impl Table<'_> {
    pub(crate) fn to_csv(&self) -> Vec<u8> {
        let mut header = vec![STUDENT.to_owned()];
        header.extend(self.columns.iter().map(|column| guarded(column)));
        header.push(TOTAL.to_owned());
        let mut lines = vec![header];
        for row in &self.rows {
            let mut cells = vec![guarded(&row.id)];
            cells.extend(row.scores.iter().copied().map(cell));
            cells.push(cell(row.total));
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
        let columns = self.canvas_columns(total_column);
        if let Some(CanvasColumn { header, .. }) =
            columns.iter().find(|column| is_computed_column(column.header))
        {
            return Err(Error::Usage(format!(
                "Canvas ignores a column named `{header}`; give it another name"
            )));
        }
        if columns.iter().any(|column| column.possible.is_some()) {
            self.folders.iter().try_for_each(Results::require_max)?;
        }
        let mut header = CANVAS_HEADER.map(str::to_owned).to_vec();
        header.extend(columns.iter().map(|column| column.header.to_owned()));
        let mut seen = BTreeSet::new();
        if let Some(column) = header.iter().find(|column| !seen.insert(*column)) {
            return Err(Error::Usage(format!(
                "two columns would be named `{column}`; grade each folder with its own --canvas-column"
            )));
        }
        let mut lines = vec![header];
        for row in self.rows.iter().filter(|row| row.why_not_for_canvas().is_none()) {
            let id = row.canvas.clone().unwrap_or_default();
            let mut cells = vec![guarded(&row.name), id, String::new(), String::new(), guarded(&row.section)];
            let scores = row.scores.iter().chain([&row.total]);
            cells.extend(columns.iter().zip(scores).map(|(column, score)| column.cell(*score)));
            lines.push(cells);
        }
        Ok(to_csv(lines))
    }

    /// A column for each folder, and then one for the total if that has a header.
    fn canvas_columns<'s>(&'s self, total_column: Option<&'s str>) -> Vec<CanvasColumn<'s>> {
        let in_latest_gradebook = |header: &str| {
            self.folders.iter().rev().find_map(|results| results.points_possible.of_column(header))
        };
        let mut columns = Vec::new();
        for results in self.folders {
            let header = results.canvas_column.as_ref().unwrap_or(&results.column);
            let possible = results.points_possible.of_column(header).or_else(|| in_latest_gradebook(header));
            columns.push(CanvasColumn { header, max: results.max.unwrap_or_default(), possible });
        }
        if let Some(header) = total_column {
            columns.push(CanvasColumn {
                header,
                max: self.highest_total,
                possible: in_latest_gradebook(header),
            });
        }
        columns
    }
}

impl TermRow {
    /// Why the student has no row in Canvas's file, if so.
    pub(crate) fn why_not_for_canvas(&self) -> Option<&'static str> {
        if self.canvas.is_none() {
            return Some("no Canvas id");
        }
        if self.shares_canvas_id {
            return Some("another row has the same Canvas id");
        }
        if self.scores.contains(&Score::Unknown) {
            return Some("an empty cell would remove a grade in Canvas");
        }
        None
    }
}
