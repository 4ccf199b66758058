//! Leads: what a person may want to follow up in a row. They hold no score back.

use super::row::Row;
use crate::class::marks::field::{ADJUSTMENT, Field};
use crate::class::marks::stored::Marks;
use crate::course::Part;

/// An item for `attention`.
pub(crate) enum Lead {
    Note(String),
    /// The page has the whole group elsewhere. So it shows only `in_short`, if even that.
    InGroup {
        in_full: String,
        in_short: Option<String>,
    },
}

impl Lead {
    pub(crate) fn in_full(&self) -> Option<&String> {
        let (Lead::Note(text) | Lead::InGroup { in_full: text, .. }) = self;
        Some(text)
    }

    pub(crate) fn in_short(&self) -> Option<&String> {
        match self {
            Lead::Note(text) => Some(text),
            Lead::InGroup { in_short, .. } => in_short.as_ref(),
        }
    }
}

/// The leads that the hand-in, its grade and the marks give.
pub(super) fn leads_of(row: &Row, parts: &[&Part], marks: &Marks) -> Vec<Lead> {
    let mut notes = row.write_up_problems().to_vec();
    if let Some(graded) = row.graded() {
        // Those of the read stage are among the row's concerns.
        let is_concern = |text: &&String| graded.doubts.iter().any(|doubt| doubt.to_string() == **text);
        notes.extend(graded.grade.doubts.iter().filter(|text| !is_concern(text)).cloned());
    }
    if let Some(comments) = marks.comments.get(&row.person.id) {
        notes.extend(comments.to_recheck(&row.version));
    }
    notes.extend(uncounted_points(row, parts));
    notes.extend(marks_for_other_parts(row, parts, marks));
    notes.into_iter().map(Lead::Note).collect()
}

/// Says which adjustment or set scores of the row change nothing, and why.
fn uncounted_points(row: &Row, parts: &[&Part]) -> Option<String> {
    let automatic = parts.iter().filter(|part| !part.is_manual()).map(|part| part.id.as_str());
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
fn marks_for_other_parts(row: &Row, parts: &[&Part], marks: &Marks) -> Option<String> {
    let mut columns = Vec::new();
    for mark in marks.students.get(&row.person.id)? {
        let Field::Part(id) = &mark.field else { continue };
        let is_counted = id == ADJUSTMENT || parts.iter().any(|part| part.id == *id);
        if !is_counted && !mark.value.is_empty() {
            columns.push(mark.field.column());
        }
    }
    if columns.is_empty() {
        return None;
    }
    Some(format!("not counted, since this run does not grade that part: {}", columns.join(", ")))
}
