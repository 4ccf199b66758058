//! Reads filled-in marks sheets into the stored marks. If one cell is wrong, nothing is stored.

use super::late::Extension;
use super::marks::{Confirmation, Field, Marks};
use crate::class::input::moment::Moment;
use crate::class::input::people::{People, Person};
use crate::class::input::sheet::{self, Line, Sheet};
use crate::course::Kata;
use crate::error::{Error, Result};
use crate::text::{joined, printable, suggestion};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub(crate) const STUDENT: &str = "student";
pub(crate) const NAME: &str = "name";
/// From the roster. It is shown, and never read.
pub(crate) const SECTION: &str = "section";
/// Tells which hand-in the marker saw.
pub(crate) const VERSION: &str = "submission";
/// Filled in by the grader when a marked hand-in has changed or is in doubt; `ok` there says that the row is right.
pub(crate) const RECHECK: &str = "recheck";
const SIGNS: [char; 7] = ['+', '-', '−', '–', '±', '＋', '－'];
const WHO: [&str; 5] = [STUDENT, "student id", "id", "email", NAME];

/// Where a sheet comes from.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    OutputFolder,
    /// A copy that was given with `--marks`, and may be old.
    HandedBack,
}

/// A cell that differs from what is stored.
struct Change {
    value: String,
    submission: String,
    /// The sheet and the line, for messages.
    place: String,
}

/// Collects what the sheets of one run say.
struct Reader<'a> {
    stored: &'a Marks,
    kata: &'a Kata,
    class: &'a People,
    /// The changes, by student and field.
    changes: BTreeMap<(String, Field), Change>,
    confirmations: Vec<Confirmation>,
    notes: Vec<String>,
}

impl Marks {
    /// Takes in `own`, the sheet in the output folder, and those that were handed back. Returns what to tell of it.
    pub fn take(
        &mut self,
        own: Option<&Path>,
        others: &[PathBuf],
        kata: &Kata,
        class: &People,
    ) -> Result<Vec<String>> {
        let mut reader = Reader {
            stored: self,
            kata,
            class,
            changes: BTreeMap::new(),
            confirmations: Vec::new(),
            notes: Vec::new(),
        };
        for path in own.into_iter().chain(others.iter().map(PathBuf::as_path)) {
            let origin = if Some(path) == own { Origin::OutputFolder } else { Origin::HandedBack };
            reader.read_sheet(path, origin)?;
        }
        let Reader { changes, confirmations, mut notes, .. } = reader;
        for confirmation in confirmations {
            self.confirm(confirmation);
        }
        for ((student, field), Change { value, submission, place }) in changes {
            if let Some(old) = self.get(&student, &field) {
                notes.push(format!(
                    "{place}: {student}'s {} was `{old}`, and is now `{value}`",
                    field.header()
                ));
            }
            self.set(student, field, value, submission);
        }
        Ok(notes)
    }
}

/// A column that people fill in. A sheet may have a field twice.
struct Column<'a> {
    field: &'a Field,
    at: usize,
}

impl Reader<'_> {
    fn read_sheet(&mut self, path: &Path, origin: Origin) -> Result<()> {
        let fields = Field::all(self.kata);
        let sheet = open(path, &fields)?;
        let mut columns = Vec::new();
        for field in &fields {
            for at in sheet.columns(&[field.header()]) {
                columns.push(Column { field, at });
            }
        }
        self.notes.extend(unread_columns(&sheet, &fields));
        for line in &sheet.rows {
            let recheck = sheet::plain(line.cell(sheet.column(&[RECHECK])));
            let is_confirmed = recheck == "ok" || recheck == "yes";
            let filled: Vec<&Column> =
                columns.iter().filter(|column| !is_blank(line.cell(column.at))).collect();
            if filled.is_empty() && !is_confirmed {
                continue;
            }
            let student = student_of(&sheet, line, self.class)?;
            for column in filled {
                self.read_cell(&sheet, line, column, &student, origin)?;
            }
            if is_confirmed {
                self.confirmations.push(Confirmation { student, submission: version_of(&sheet, line) });
            }
        }
        Ok(())
    }

    fn read_cell(
        &mut self,
        sheet: &Sheet,
        line: &Line,
        column: &Column,
        student: &str,
        origin: Origin,
    ) -> Result<()> {
        let field = column.field;
        let name = field.header();
        let value = value_of(line.cell(column.at), field, self.kata)
            .map_err(|why| sheet.error(line, &format!("{name}: {why}")))?;
        if self.stored.get(student, field).unwrap_or_default() == value {
            return Ok(());
        }
        let place = format!("{}, line {}", sheet.name, line.number);
        if origin == Origin::HandedBack && self.stored.was_replaced(student, field, &value) {
            self.notes.push(format!(
                "{place}: `{value}` for {student}'s {name} was replaced earlier, and is not taken again; \
                 to go back to it, enter it in marks.csv"
            ));
            return Ok(());
        }
        let key = (student.to_owned(), field.clone());
        if let Some(other) = self.changes.get(&key)
            && other.value != value
        {
            let why = format!(
                "{student}'s {name} is `{value}`, but `{}` in {}; keep one",
                other.value, other.place
            );
            return Err(sheet.error(line, &why));
        }
        self.changes.insert(key, Change { value, submission: version_of(sheet, line), place });
        Ok(())
    }
}

fn version_of(sheet: &Sheet, line: &Line) -> String {
    line.cell(sheet.column(&[VERSION])).to_lowercase()
}

/// The cell's value in one spelling, so that saving a sheet again changes no mark. Empty for `none`.
fn value_of(cell: &str, field: &Field, kata: &Kata) -> std::result::Result<String, String> {
    if cell.eq_ignore_ascii_case("none") {
        return Ok(String::new());
    }
    match field {
        Field::Part(id) => {
            let most = kata.part(id).map_or(0.0, |part| part.points);
            Ok(sheet::number(cell, most)?.to_string())
        }
        Field::Override => {
            if cell.starts_with(SIGNS) {
                return Err(format!(
                    "`{cell}` has a sign, but an override is the whole score; write the new total"
                ));
            }
            let most = kata.parts.iter().map(|part| part.points).sum();
            Ok(sheet::number(cell, most)?.to_string())
        }
        Field::Comment => Ok(printable(cell)),
        Field::Extension => match Extension::parse(cell)? {
            Extension::Days(days) => Ok(days.to_string()),
            Extension::Until(moment) => Ok(moment.to_string()),
        },
        Field::Submitted => {
            let moment = Moment::parse(cell)?;
            if moment.time.is_none() {
                return Err(format!("`{cell}` needs a time of day"));
            }
            Ok(moment.to_string())
        }
    }
}

fn is_blank(cell: &str) -> bool {
    matches!(&*cell.to_lowercase(), "" | "-" | "–" | "n/a" | "na" | "#n/a" | "null")
}

fn open(path: &Path, fields: &[Field]) -> Result<Sheet> {
    let shown = path.display();
    let headers: Vec<&str> = fields.iter().map(Field::header).collect();
    let sheet = match Sheet::open(path, &[&headers[..], &WHO].concat())? {
        Some(sheet) if sheet.column(&WHO).is_some() && sheet.column(&headers).is_some() => sheet,
        _ => {
            return Err(Error::Usage(format!(
                "{shown} needs a column `{STUDENT}`, and one of {}; start from the marks.csv that `kata grade` writes",
                headers.join(", ")
            )));
        }
    };
    if sheet.column(&["score"]).is_some() && sheet.column(&["automatic"]).is_some() {
        return Err(Error::Usage(format!("{shown} is the grader's output; enter marks in marks.csv")));
    }
    Ok(sheet)
}

/// A note for each column that has something in it and is not read.
fn unread_columns(sheet: &Sheet, fields: &[Field]) -> Vec<String> {
    let known: Vec<&str> =
        fields.iter().map(Field::header).chain(WHO).chain([VERSION, RECHECK, SECTION]).collect();
    let read = sheet.columns(&known);
    let mut notes = Vec::new();
    for (at, name) in sheet.header.iter().enumerate() {
        let is_empty = sheet.rows.iter().all(|line| is_blank(line.cell(at)));
        if read.contains(&at) || sheet::plain(name).ends_with("file") || is_empty {
            continue;
        }
        let advice = suggestion(name, fields.iter().map(Field::header));
        notes.push(format!("{}: the column `{name}` is not read; {advice}", sheet.name));
    }
    notes
}

/// The id of the one student whom the line means.
fn student_of(sheet: &Sheet, line: &Line, class: &People) -> Result<String> {
    let column = sheet.column(&WHO);
    let cell = line.cell(column);
    let namesakes = class.with_number(cell);
    let has_row = |person: &&Person| sheet.rows.iter().any(|row| row.cell(column) == person.id);
    if namesakes.len() > 1 && !namesakes.iter().all(has_row) {
        let ids = joined(namesakes.iter().map(|person| &person.id), " or ");
        return Err(sheet
            .error(line, &format!("`{cell}` could be {ids}; keep a row for each, with its leading zeros")));
    }
    let mut found = class.with_key(cell);
    if found.is_empty() {
        found = class.with_name(cell);
    }
    match found[..] {
        [at] => Ok(class.all[at].id.clone()),
        [] => {
            let mut advice = suggestion(cell, class.all.iter().map(|person| &*person.id));
            let names_a_near_id = advice.ends_with('?');
            if !names_a_near_id {
                advice = "fix the id, or add them with --roster".to_owned();
            }
            Err(sheet.error(line, &format!("there is no student `{cell}`; {advice}")))
        }
        _ => {
            let ids = joined(found.iter().map(|at| &class.all[*at].id), " or ");
            Err(sheet.error(line, &format!("`{cell}` could be {ids}; write the whole id")))
        }
    }
}
