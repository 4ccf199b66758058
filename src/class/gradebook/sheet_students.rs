//! Finds whom each row of a marks sheet is about.

use super::field::WHO;
use crate::class::input::people::{People, Person};
use crate::class::input::sheet::{Line, Sheet, is_total_label};
use crate::error::Result;
use crate::text::{joined, suggestion};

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
