//! Reads filled-in marks sheets.

use super::field::{Field, RECHECK, STUDENT, VERSION, WHO};
use super::intake::{Changes, MarkEntry, Source};
use super::stored::{Confirmation, OkFrom};
use crate::class::download::handin::NO_WORK;
use crate::class::people::person::{People, Person};
use crate::class::sheet::{self, Line, Sheet, is_total_label};
use crate::error::{Error, Result};
use crate::text::{digest, joined, near_name, printable, suggestion};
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
        for mut sheet in Sheet::open_all(path, &known)? {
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
            remove_totals(&mut sheet, self.class)?;
            sheet.require_readable(&known, |_| true)?;
            require_no_student_above_header(&sheet, self.class)?;
            self.found.notes.extend(sheet.encoding_note());
            self.require_these_handins(&sheet)?;
            let unread = unread_columns(&sheet, &known, &names);
            let is_nobodys = |line: &Line| self.class.with_key(line.cell(sheet.column(&WHO))).is_empty();
            let has_text = |line: &&Line| line.cells.iter().any(|cell| !is_blank(cell.trim()));
            if !unread.is_empty() || sheet.rows.iter().filter(has_text).any(is_nobodys) {
                self.found.partly_read.insert(path.to_owned());
            }
            self.found.notes.extend(unread);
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

    /// Refuses a sheet that was made for other hand-ins than this folder has ever had, such as next week's.
    fn require_these_handins(&self, sheet: &Sheet) -> Result<()> {
        let mut versions: Vec<String> = sheet.rows.iter().map(|line| version_of(sheet, line)).collect();
        versions.retain(|version| !version.is_empty() && version != NO_WORK);
        let known = self.stored.known_handins();
        // One hand-in alone may be a late one, which was marked elsewhere.
        if versions.len() < 2 || known.is_empty() || versions.iter().any(|it| known.contains(it.as_str())) {
            return Ok(());
        }
        Err(Error::Usage(format!(
            "{} was made for another kata or class: its column `{VERSION}` names none of these hand-ins; \
             if it is the right sheet, remove that column",
            sheet.name
        )))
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
                self.read_confirmation(sheet, line, student, source);
            }
        }
        Ok(())
    }

    /// An `ok` counts once, however often its sheet is read.
    fn read_confirmation(&mut self, sheet: &Sheet, line: &Line, student: String, source: Source) {
        let submission = version_of(sheet, line);
        let filled_cells = line.cells.iter().map(|cell| sheet::plain(cell)).filter(|cell| !cell.is_empty());
        let row = digest(filled_cells);
        if source == Source::HandedBack && self.stored.confirmed_rows.contains(&row) {
            self.found.notes.push(format!(
                "{}: the `ok` for {student} has counted before; to give a new one, enter it in marks.csv",
                sheet.name
            ));
            return;
        }
        self.found.confirmations.push(Confirmation { student, submission, from: OkFrom::Sheet { row } });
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
        let submission = version_of(sheet, line);
        let entry = MarkEntry {
            student: student.to_owned(),
            field: field.clone(),
            value,
            submission,
            place,
            seen: None,
        };
        // A sheet that was made from grades.csv has no such column, and has the score of every part.
        let may_be_copied = source == Source::HandedBack && sheet.column(&[VERSION]).is_none();
        if may_be_copied && self.is_copied_score(&entry)? {
            return Ok(());
        }
        self.add_mark(entry, source)
    }

    /// Whether the entry only repeats the grader's score, and must not remove a stored one. It is an error if that is not clear.
    fn is_copied_score(&mut self, entry: &MarkEntry) -> Result<bool> {
        let MarkEntry { student, field, value, place, .. } = entry;
        let column = field.column();
        let stored = self.stored.get(student, field);
        if stored == Some(value) {
            return Ok(false);
        }
        if self.stored.was_graders_score(student, field, value) {
            return Err(Error::Usage(format!(
                "{place}: `{value}` is the grader's old score for {student}'s {column}; \
                 if it was copied, remove that column, and if you mean it, enter it in marks.csv"
            )));
        }
        let Some(stored) = stored else { return Ok(false) };
        if !self.stored.is_graders_score(student, field, value) {
            return Ok(false);
        }
        self.found.notes.push(format!(
            "{place}: `{value}` is the grader's score, so {student}'s {column} stays `{stored}`; to remove that, enter `none`"
        ));
        Ok(true)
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

/// These never choose a row's student, but must not name another.
const ALSO_WHO: [&str; 4] = ["full name", "student name", "email address", "username"];

/// The places of everyone whom the cell could mean: by a key, or else by a name.
fn meant_by(cell: &str, class: &People) -> Vec<usize> {
    let by_key = class.with_key(cell);
    if by_key.is_empty() { class.with_name(cell) } else { by_key }
}

/// Takes out the rows that sum up the others. A student or a team may be called `Total` too, and keeps their row.
pub(super) fn remove_totals(sheet: &mut Sheet, class: &People) -> Result<()> {
    let column = sheet.column(&WHO);
    let mut rows = std::mem::take(&mut sheet.rows);
    rows.retain(|line| {
        let who = line.cell(column);
        let is_other_word = who.contains(char::is_alphabetic) && !is_total_label(who);
        !sheet.has_total_label(line) || is_other_word || !meant_by(who, class).is_empty()
    });
    sheet.rows = rows;
    let mut seen = Vec::new();
    for line in sheet.rows.iter().filter(|line| is_total_label(line.cell(column))) {
        let student = meant_by(line.cell(column), class);
        if !student.is_empty() && seen.contains(&student) {
            let why =
                format!("`{}` is a student, and has two rows; remove the one with totals", line.cell(column));
            return Err(sheet.error(line, &why));
        }
        seen.push(student);
    }
    Ok(())
}

/// Refuses a sheet whose header was sorted in among the students.
pub(super) fn require_no_student_above_header(sheet: &Sheet, class: &People) -> Result<()> {
    let column = sheet.column(&WHO);
    for line in sheet.titles() {
        let who = line.cell(column);
        if !class.with_key(who).is_empty() {
            return Err(
                sheet.error(line, &format!("`{who}` is above the header; make the header the first line"))
            );
        }
    }
    Ok(())
}

/// Refuses a line in which a name, an address or a second id is another's than the student's at this place.
fn require_one_student(sheet: &Sheet, line: &Line, student: usize, class: &People) -> Result<()> {
    for column in sheet.columns(&[&WHO[..], &ALSO_WHO].concat()) {
        let cell = line.cell(column);
        let fitting = [class.with_key(cell), class.with_name(cell)].concat();
        if let Some(&other) = fitting.first()
            && !fitting.contains(&student)
        {
            let (own, other) = (&class.all[student].id, &class.all[other].id);
            let why = format!("the row is for {own}, but `{cell}` is {other}; correct the one that is wrong");
            return Err(sheet.error(line, &why));
        }
    }
    Ok(())
}

/// The id of the one student whom the line means.
pub(super) fn student_of(sheet: &Sheet, line: &Line, class: &People) -> Result<String> {
    let column = sheet.column(&WHO);
    let cell = line.cell(column);
    let namesakes = class.with_number(cell);
    let has_row = |person: &&Person| sheet.rows.iter().any(|row| row.cell(column) == person.id);
    if namesakes.len() > 1 && !namesakes.iter().all(has_row) {
        let ids = joined(namesakes.iter().map(|person| &person.id), " or ");
        return Err(sheet
            .error(line, &format!("`{cell}` could be {ids}; keep a row for each, with its leading zeros")));
    }
    let found = meant_by(cell, class);
    match found[..] {
        [at] => {
            require_one_student(sheet, line, at, class)?;
            Ok(class.all[at].id.clone())
        }
        [] => {
            let advice = match near_name(cell, class.all.iter().map(|person| &*person.id)) {
                Some(id) => format!("did you mean `{id}`?"),
                None => "fix the id, or add them with --roster".to_owned(),
            };
            Err(sheet.error(line, &format!("there is no student `{cell}`; {advice}")))
        }
        _ => {
            let ids = joined(found.iter().map(|at| &class.all[*at].id), " or ");
            Err(sheet.error(line, &format!("`{cell}` could be {ids}; write the whole id")))
        }
    }
}
