//! What Canvas's gradebook says of its assignments: what each is worth, and which column is this kata's.

use crate::class::sheet::{self, Line, Sheet};
use crate::error::{Error, Result};
use crate::text::{joined, rounded};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub(super) const POINTS_POSSIBLE: &str = "Points Possible";
const MOST_POINTS: f64 = 1e9;

pub(super) fn is_canvas_gradebook(sheet: &Sheet) -> bool {
    let has = |headers: &[&str]| sheet.column(headers).is_some();
    has(&["section"])
        && has(&["id"])
        && (has(&["sis login id", "sis user id"]) || points_row(sheet).is_some())
}

pub(super) fn points_row(sheet: &Sheet) -> Option<&Line> {
    sheet.rows.iter().find(|line| line.cell(0).contains(POINTS_POSSIBLE))
}

/// The title and the number of a header such as `Lab 1 (321)`.
fn title_and_number(header: &str) -> (&str, Option<u64>) {
    let in_brackets = header.trim().strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    match in_brackets.map(|(title, number)| (title, number.parse())) {
        Some((title, Ok(number))) => (title.trim(), Some(number)),
        _ => (header.trim(), None),
    }
}

/// Whether Canvas puts an upload's `column` into the assignment with this header: by its number, or else by its title.
fn is_meant(header: &str, column: &str) -> bool {
    let (title, number) = title_and_number(header);
    let (_, wanted) = title_and_number(column);
    title == column.trim() || (wanted.is_some() && wanted == number)
}

/// The place of the assignment that an upload's `column` goes to. `None` if the gradebook does not have it.
pub(super) fn assignment(sheet: &Sheet, column: &str) -> Result<Option<usize>> {
    let first = sheet.column(&["section"]).map_or(0, |at| at + 1);
    let fitting: Vec<usize> =
        (first..sheet.header.len()).filter(|at| is_meant(&sheet.header[*at], column)).collect();
    match fitting[..] {
        [] => Ok(None),
        [at] => {
            if let Some(line) = points_row(sheet) {
                points_in(line.cell(at)).map_err(|why| sheet.error(line, &format!("{column}: {why}")))?;
            }
            Ok(Some(at))
        }
        _ => Err(Error::Usage(format!(
            "in {}, `{column}` could be {}; give one of them as --canvas-column",
            sheet.name,
            joined(fitting.iter().map(|at| format!("`{}`", sheet.header[*at])), " or ")
        ))),
    }
}

/// A number as Canvas writes it, where the last separator is the decimal point. An empty cell is 0.
fn points_in(cell: &str) -> std::result::Result<f64, String> {
    if cell.is_empty() {
        return Ok(0.0);
    }
    let (whole, decimals) = cell.split_at(cell.rfind(['.', ',']).unwrap_or(cell.len()));
    let whole = whole.replace(|c: char| c == '.' || c == ',' || c.is_whitespace(), "");
    sheet::number(&format!("{whole}{decimals}"), MOST_POINTS)
}

/// What each assignment is worth in Canvas, by its header.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct PointsPossible(BTreeMap<String, f64>);

impl PointsPossible {
    pub(super) fn of(sheet: &Sheet) -> PointsPossible {
        let Some(line) = points_row(sheet) else { return PointsPossible::default() };
        let columns = sheet.header.iter().enumerate();
        let points =
            columns.filter_map(|(at, header)| Some((header.clone(), points_in(line.cell(at)).ok()?)));
        // An assignment of 0 points is extra credit, and has no scale.
        PointsPossible(points.filter(|(_, points)| *points > 0.0).collect())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// What the assignment that an upload's `column` goes to is worth.
    pub(crate) fn of_column(&self, column: &str) -> Option<f64> {
        self.0.iter().find(|(header, _)| is_meant(header, column)).map(|(_, points)| *points)
    }
}

/// A score out of `max`, as one out of the points `possible`. Canvas takes extra credit above them.
pub(crate) fn scaled(score: f64, max: f64, possible: Option<f64>) -> f64 {
    match possible {
        Some(possible) if max > 0.0 => rounded(score * possible / max),
        _ => score,
    }
}

/// Whether Canvas takes the header for a column that it works out itself, and so ignores it in an upload.
pub(crate) fn is_computed_column(header: &str) -> bool {
    let has = |when: &str, what: &str| header.contains(&format!("{when} {what}"));
    ["Current", "Final"].iter().any(|when| ["Score", "Points", "Grade"].iter().any(|what| has(when, what)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_are_read_in_each_of_canvas_spellings() {
        assert_eq!(
            ["2.50", "2,50", "10", "1,000.00", "1.000,00"].map(points_in),
            [2.5, 2.5, 10.0, 1000.0, 1000.0].map(Ok)
        );
        assert!(points_in("(read only)").is_err());
    }

    #[test]
    fn a_column_means_an_assignment_by_its_number_or_its_whole_title() {
        for column in ["Lab 1 (321)", "Lab 1", "Renamed (321)"] {
            assert!(is_meant("Lab 1 (321)", column), "{column}");
        }
        for column in ["Lab 1 (32)", "Lab", "Lab 10"] {
            assert!(!is_meant("Lab 1 (321)", column), "{column}");
        }
    }
}
