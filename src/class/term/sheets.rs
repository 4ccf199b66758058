//! What the CSV files of a results folder add to `class.json`.
//!
//! A spreadsheet may have saved them, so no score is taken from them. They can only hold a score back.

use super::results::TermEntry;
use crate::class::marks::field::{NAME, RECHECK, SECTION, STUDENT, VERSION};
use crate::class::marks::stored::Marks;
use crate::class::people::person::plain_key;
use crate::class::sheet::moment::Moment;
use crate::class::sheet::{Line, Sheet, plain};
use crate::class::store::folder::edited_sheets_in;
use crate::class::store::own_files::{CANVAS, GRADES};
use crate::class::store::summary::{ScoreState, Summary};
use crate::error::{Error, Result};
use crate::text::{joined, printable};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const SCORE: &str = "score";
const STATUS: &str = "status";
const ATTENTION: &str = "attention";
/// The columns of a marks sheet that never change a final score.
const NOT_MARKS: [&str; 6] = [STUDENT, NAME, VERSION, RECHECK, SECTION, "comment"];

/// Opens a sheet that must have these columns.
fn open(path: &Path, columns: &[&str]) -> Result<Sheet> {
    match Sheet::open(path, columns)? {
        Some(sheet) if columns.iter().all(|name| sheet.column(&[name]).is_some()) => Ok(sheet),
        _ => Err(Error::Usage(format!(
            "{} must have these columns: {}; restore it, or grade the class again",
            path.display(),
            columns.join(", ")
        ))),
    }
}

/// The lines of a sheet by their student, whose id may have lost its leading zeros.
struct Lines<'a> {
    sheet: &'a Sheet,
    by_key: BTreeMap<String, Vec<&'a Line>>,
}

impl<'a> Lines<'a> {
    fn of(sheet: &'a Sheet) -> Lines<'a> {
        let column = sheet.column(&[STUDENT]);
        let mut by_key = BTreeMap::<String, Vec<&Line>>::new();
        for line in &sheet.rows {
            by_key.entry(plain_key(line.cell(column))).or_default().push(line);
        }
        Lines { sheet, by_key }
    }

    fn cell(&self, line: &'a Line, column: &str) -> &'a str {
        line.cell(self.sheet.column(&[column]))
    }

    /// The lines that are spelled as the id, or else all that could be it.
    fn of_student(&self, id: &str) -> Vec<&'a Line> {
        let id = printable(id);
        let mut lines = self.by_key.get(&plain_key(&id)).cloned().unwrap_or_default();
        if lines.iter().any(|line| self.cell(line, STUDENT) == id) {
            lines.retain(|line| self.cell(line, STUDENT) == id);
        }
        lines
    }
}

fn as_number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").replace('−', "-").parse().ok()
}

/// For a folder whose `class.json` has only the scores: takes each student's state and name from `grades.csv`.
pub(super) fn read_states(folder: &Path, entries: &mut [TermEntry]) -> Result<()> {
    let sheet = open(&folder.join(GRADES), &[STUDENT, SCORE, STATUS])?;
    let lines = Lines::of(&sheet);
    let canvas_ids = canvas_ids(folder)?;
    for entry in entries {
        let [line] = lines.of_student(&entry.id)[..] else {
            entry.held = Some(format!("{GRADES} has no row, or several, for this id; grade the class again"));
            continue;
        };
        if as_number(lines.cell(line, SCORE)) != entry.score {
            entry.held =
                Some(format!("the score was changed in {GRADES}; enter it in marks.csv, and grade again"));
        }
        entry.student.state = state_in(lines.cell(line, STATUS), lines.cell(line, ATTENTION));
        entry.student.name = lines.cell(line, NAME).to_owned();
        let number = entry.id.rsplit('_').next().unwrap_or_default();
        entry.student.canvas = canvas_ids.get(number).cloned();
    }
    Ok(())
}

/// These are the words of the release that wrote such folders, and they do not follow today's messages.
fn state_in(status: &str, attention: &str) -> ScoreState {
    if status == "final" {
        ScoreState::Final
    } else if attention.starts_with("the grader failed") {
        ScoreState::GraderFailed
    } else if attention.starts_with("nothing to grade") {
        ScoreState::NothingToGrade
    } else if status != "no grade" || !attention.starts_with("handed in nothing") {
        ScoreState::Waits
    } else if attention.contains("may be their work") || attention.contains("changed since it was marked") {
        ScoreState::MayHaveHandedIn
    } else {
        ScoreState::NothingHandedIn
    }
}

/// The ids in the folder's upload for Canvas, if it has one.
fn canvas_ids(folder: &Path) -> Result<BTreeSet<String>> {
    let path = folder.join(CANVAS);
    if !path.exists() {
        return Ok(BTreeSet::new());
    }
    let sheet = open(&path, &["ID"])?;
    Ok(sheet.rows.iter().map(|line| plain_key(line.cell(sheet.column(&["ID"])))).collect())
}

/// A warning, if someone has changed scores in `grades.csv`. The file is not needed, so it may be unreadable.
pub(super) fn edits_of_grades(folder: &Path, entries: &[TermEntry]) -> Option<String> {
    let sheet = open(&folder.join(GRADES), &[STUDENT, SCORE]).ok()?;
    let lines = Lines::of(&sheet);
    let mut edited = Vec::new();
    for entry in entries {
        if let [line] = lines.of_student(&entry.id)[..]
            && as_number(lines.cell(line, SCORE)) != entry.score
        {
            edited.push(&entry.id);
        }
    }
    if edited.is_empty() {
        return None;
    }
    Some(format!(
        "{} has another score than the grader gave for {}. The grader's is used; to change it, \
         enter an override in marks.csv and run `kata regrade`",
        sheet.name,
        joined(edited, ", ")
    ))
}

/// Holds the score of each student who has something in a marks sheet that no run has taken in.
pub(super) fn hold_new_marks(folder: &Path, summary: &Summary, entries: &mut [TermEntry]) -> Result<()> {
    let marks = &summary.marks;
    for path in edited_sheets_in(folder, summary)? {
        let sheet = open(&path, &[STUDENT])?;
        let lines = Lines::of(&sheet);
        let mut matched = BTreeSet::new();
        for entry in entries.iter_mut() {
            for line in lines.of_student(&entry.id) {
                matched.insert(line.number);
                if let Some(column) = new_mark(&sheet, line, &entry.id, marks) {
                    entry.held = Some(format!(
                        "`{column}` in {} is not taken in yet; run `kata regrade` on that folder",
                        sheet.name
                    ));
                }
            }
        }
        for line in
            sheet.rows.iter().filter(|line| !matched.contains(&line.number) && !sheet.has_total_label(line))
        {
            let student = lines.cell(line, STUDENT);
            if new_mark(&sheet, line, student, marks).is_some() {
                let why =
                    format!("it has a mark for `{student}`, which is no id here; run `kata regrade` first");
                return Err(sheet.error(line, &why));
            }
        }
    }
    Ok(())
}

/// The first column in which the line has a mark that is not the stored one.
fn new_mark<'a>(sheet: &'a Sheet, line: &Line, student: &str, marks: &Marks) -> Option<&'a str> {
    for (at, header) in sheet.header.iter().enumerate() {
        let column = plain(header);
        let cell = line.cell(at);
        let is_file_column = header.to_lowercase().replace(' ', "_").ends_with("_file");
        if NOT_MARKS.contains(&column.as_str()) || is_file_column || plain(cell).is_empty() {
            continue;
        }
        if !is_same_mark(cell, marks.in_column(student, header)) {
            return Some(header);
        }
    }
    None
}

/// Whether the cell has the stored value, in any spelling that a spreadsheet gives it.
fn is_same_mark(cell: &str, stored: Option<&str>) -> bool {
    let Some(stored) = stored else { return cell.eq_ignore_ascii_case("none") };
    if let Some(number) = as_number(cell) {
        return as_number(stored) == Some(number);
    }
    cell.eq_ignore_ascii_case(stored) || Moment::parse(cell).is_ok_and(|moment| moment.to_string() == stored)
}
