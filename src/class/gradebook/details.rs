//! What is shown with a row and never changes its score: the section, comments on lines of code, and leads.
//!
//! All that does change a score is in the [`Row`], so `Row::score` and `Row::status` need nothing from here.

use super::book::Gradebook;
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
            details.of_mut(&row.person.id).line_comments = marks.line_comments(row);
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
        for comment in details.line_comments.iter().filter(|comment| comment.has_changed) {
            items.push(format!(
                "the code under a comment has changed: {}, line {}",
                comment.file, comment.line
            ));
        }
        items.extend(details.leads.iter().cloned());
        items.retain(|item| !item.is_empty());
        items.join("; ")
    }
}
