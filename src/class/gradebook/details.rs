//! What is shown with a row and never changes its score: the section, comments on lines of code, and leads.
//!
//! All that does change a score is in the [`Row`], so `Row::score` and `Row::status` need nothing from here.

use super::book::Gradebook;
use super::field::{ADJUSTMENT, Field};
use super::line_comments::LineComment;
use super::marks::Marks;
use super::row::Row;
use std::collections::BTreeMap;

/// The details of every row, by the student's id.
#[derive(Default)]
pub(crate) struct Details {
    students: BTreeMap<String, RowDetails>,
}

/// The details of one row.
#[derive(Default)]
pub(crate) struct RowDetails {
    pub(crate) section: Option<String>,
    /// In the order of their files and lines.
    pub(crate) line_comments: Vec<LineComment>,
    /// Items for `attention` that a person may want to follow up. They hold no score back.
    pub(crate) leads: Vec<String>,
}

static NO_DETAILS: RowDetails = RowDetails { section: None, line_comments: Vec::new(), leads: Vec::new() };

impl Details {
    /// The details that come from the marks. Sections and leads are added with [`Details::of_mut`].
    pub(crate) fn new(book: &Gradebook, marks: &Marks) -> Details {
        let mut details = Details::default();
        for row in &book.rows {
            let own = details.of_mut(&row.person.id);
            if let Some(comments) = marks.comments.get(&row.person.id) {
                own.line_comments = comments.shown();
                own.leads.extend(comments.to_recheck(&row.version));
            }
            own.leads.extend(uncounted_points(row, book));
            own.leads.extend(marks_for_other_parts(row, book, marks));
        }
        details
    }

    pub(crate) fn of(&self, row: &Row) -> &RowDetails {
        self.students.get(&row.person.id).unwrap_or(&NO_DETAILS)
    }

    pub(crate) fn of_mut(&mut self, student: &str) -> &mut RowDetails {
        self.students.entry(student.to_owned()).or_default()
    }

    pub(crate) fn has_sections(&self) -> bool {
        self.students.values().any(|details| details.section.is_some())
    }

    /// All that staff should look at in the row, in one line.
    pub(crate) fn attention(&self, row: &Row) -> String {
        let details = self.of(row);
        let mut items = vec![row.attention()];
        items.extend(details.leads.iter().cloned());
        items.retain(|item| !item.is_empty());
        items.join("; ")
    }
}

/// Says which adjustment or set scores of the row change nothing, and why.
fn uncounted_points(row: &Row, book: &Gradebook) -> Option<String> {
    let automatic = book.parts.iter().filter(|part| !part.is_manual()).map(|part| part.id.as_str());
    let mut columns: Vec<&str> = automatic.filter(|id| row.entered_points(id).is_some()).collect();
    if row.adjustment().is_some() {
        columns.push("adjust");
    }
    if columns.is_empty() {
        return None;
    }
    let columns = columns.join(", ");
    if row.is_excused() {
        return Some(format!("not counted, since the student is excused: {columns}"));
    }
    if row.overridden.is_some() {
        return Some(format!("not counted, since the override is the whole score: {columns}"));
    }
    if row.graded().is_none() {
        return Some(format!("not counted without graded work, so enter an override: {columns}"));
    }
    None
}

/// Names the row's marks for parts that this run does not grade.
fn marks_for_other_parts(row: &Row, book: &Gradebook, marks: &Marks) -> Option<String> {
    let mut columns = Vec::new();
    for mark in marks.students.get(&row.person.id)? {
        let Field::Part(id) = &mark.field else { continue };
        let is_counted = id == ADJUSTMENT || book.parts.iter().any(|part| part.id == *id);
        if !is_counted && !mark.value.is_empty() {
            columns.push(mark.field.column());
        }
    }
    if columns.is_empty() {
        return None;
    }
    Some(format!("not counted, since this run does not grade that part: {}", columns.join(", ")))
}
