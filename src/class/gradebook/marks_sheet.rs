//! Reads filled-in marks sheets.

use super::changes::{Changes, Entry, Source};
use super::field::{Field, RECHECK, STUDENT, VERSION, WHO};
use super::marks::Confirmation;
use crate::class::input::people::{People, Person};
use crate::class::input::sheet::{self, Line, Sheet};
use crate::error::{Error, Result};
use crate::text::{joined, printable, suggestion};
use std::path::Path;

/// A column that people fill in. A sheet may have a field twice.
struct Column<'a> {
    field: &'a Field,
    at: usize,
}

impl Changes<'_> {
    /// Reads a CSV file, or each sheet of a workbook that has marks.
    pub(super) fn read_sheets(&mut self, path: &Path, source: Source) -> Result<()> {
        let fields = Field::all(self.kata);
        let names: Vec<String> = fields.iter().map(Field::column).collect();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let known = [&names[..], &WHO, &[VERSION, RECHECK]].concat();
        let mut has_marks = false;
        for sheet in Sheet::open_all(path, &known)? {
            if sheet.column(&names).is_none() && sheet.column(&[RECHECK]).is_none() {
                continue;
            }
            if sheet.is_hidden() {
                self.found.notes.push(format!("{} is hidden, and is not read", sheet.name));
                continue;
            }
            if sheet.column(&WHO).is_none() {
                self.found.notes.push(format!("{} has no column `{STUDENT}`, and is not read", sheet.name));
                continue;
            }
            if sheet.column(&["score"]).is_some() && sheet.column(&["automatic"]).is_some() {
                return Err(Error::Usage(format!(
                    "{} is the grader's output; enter marks in marks.csv",
                    sheet.name
                )));
            }
            sheet.require_readable(&known)?;
            self.found.notes.extend(unread_columns(&sheet, &known, &names));
            self.read_sheet(&sheet, &columns_of(&sheet, &fields), source)?;
            has_marks = true;
        }
        if !has_marks {
            return Err(Error::Usage(format!(
                "{} needs a column `{STUDENT}`, and one of {}; start from the marks.csv that `kata grade` writes",
                path.display(),
                names.join(", ")
            )));
        }
        Ok(())
    }

    fn read_sheet(&mut self, sheet: &Sheet, columns: &[Column], source: Source) -> Result<()> {
        let recheck_column = sheet.column(&[RECHECK]);
        for line in &sheet.rows {
            let recheck = sheet::plain(line.cell(recheck_column));
            let is_confirmed = recheck == "ok" || recheck == "yes";
            let filled: Vec<&Column> =
                columns.iter().filter(|column| !is_blank(line.cell(column.at))).collect();
            if filled.is_empty() && !is_confirmed {
                continue;
            }
            let student = student_of(sheet, line, self.class)?;
            for column in filled {
                self.read_cell(sheet, line, column, &student, source)?;
            }
            if is_confirmed {
                let is_new = source != Source::ReadBefore;
                self.found.confirmations.push(Confirmation {
                    student,
                    submission: version_of(sheet, line),
                    is_new,
                });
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
        source: Source,
    ) -> Result<()> {
        let field = column.field;
        let stored = self.stored.get(student, field);
        // A comment from the page may be any text, such as `none`. It is unchanged if it is as it was written.
        if stored.is_some_and(|stored| sheet::guarded(stored) == line.cells[column.at]) {
            return Ok(());
        }
        let place = sheet.place(line, column.at);
        let cell = line.cell(column.at);
        let mut value = String::new();
        if !cell.eq_ignore_ascii_case("none") {
            value = field
                .value_of(cell, self.kata)
                .map_err(|why| Error::Usage(format!("{place}: {}: {}", field.column(), printable(&why))))?;
        }
        // A sheet that was made from grades.csv has every part's score, and means only those that differ.
        if source != Source::OutputFolder && self.stored.is_graders_score(student, field, &value) {
            if let Some(stored) = stored
                && stored != value
            {
                self.found.notes.push(format!(
                    "{place}: `{value}` is the grader's score, so {student}'s {} stays `{stored}`; to remove that, enter `none`",
                    field.column()
                ));
            }
            return Ok(());
        }
        let submission = version_of(sheet, line);
        self.add_mark(
            Entry { student: student.to_owned(), field: field.clone(), value, submission, place },
            source,
        )
    }
}

/// Each field's columns. A header that is spelled exactly as one field is never taken for another.
fn columns_of<'a>(sheet: &Sheet, fields: &'a [Field]) -> Vec<Column<'a>> {
    let mut columns = Vec::new();
    for field in fields {
        for at in sheet.columns(&[&field.column()]) {
            let exact = fields.iter().find(|other| other.column() == sheet.header[at]);
            if exact.is_none_or(|exact| exact == field) {
                columns.push(Column { field, at });
            }
        }
    }
    columns
}

fn version_of(sheet: &Sheet, line: &Line) -> String {
    line.cell(sheet.column(&[VERSION])).to_lowercase()
}

fn is_blank(cell: &str) -> bool {
    matches!(&*cell.to_lowercase(), "" | "-" | "–" | "n/a" | "na" | "#n/a" | "null")
}

/// A note for each column that has something in it and is not read.
fn unread_columns(sheet: &Sheet, known: &[&str], fields: &[&str]) -> Vec<String> {
    let read = sheet.columns(known);
    let mut notes = Vec::new();
    for (at, name) in sheet.header.iter().enumerate() {
        let is_empty = sheet.rows.iter().all(|line| is_blank(line.cell(at)));
        if read.contains(&at)
            || sheet::plain(name).ends_with("file")
            || sheet::plain(name) == "section"
            || is_empty
        {
            continue;
        }
        let advice = suggestion(name, fields.iter().copied());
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
