//! Each student's score, from the grader's result, the marks and the deadline. Making a row changes no mark.

pub(crate) mod leads;
pub(crate) mod row;
mod total;

use super::download::handin::HandinResults;
use super::marks::stored::Marks;
use super::people::canvas_gradebook::PointsPossible;
use super::people::late::LatePolicy;
use super::people::person::People;
use crate::course::Part;
use crate::text::rounded;
use row::{Row, Setting};
use std::collections::BTreeMap;

/// Every student's score, and what needs a person's eye.
pub struct Gradebook<'a> {
    pub parts: Vec<&'a Part>,
    pub max: f64,
    pub(crate) points_possible: PointsPossible,
    /// By the student's id.
    pub rows: BTreeMap<String, Row>,
}

impl<'a> Gradebook<'a> {
    pub fn new(
        parts: Vec<&'a Part>,
        class: People,
        mut results: HandinResults,
        marks: &Marks,
        late: Option<&LatePolicy>,
    ) -> Gradebook<'a> {
        let mut due_dates = class.all.iter().flat_map(|person| &person.due_date);
        let setting = Setting {
            parts: &parts,
            marks,
            late,
            is_canvas: class.all.iter().any(|person| person.canvas.is_some()),
            is_deadline_in_moodle: late.is_some_and(|policy| due_dates.any(|due| policy.is_deadline(due))),
        };
        let mut rows = BTreeMap::new();
        for person in class.all {
            let result = results.remove(&person.id);
            rows.insert(person.id.clone(), Row::new(person, result, &setting));
        }
        let max = rounded(parts.iter().filter(|part| !part.extra).map(|part| part.public_points()).sum());
        Gradebook { parts, max, points_possible: class.points_possible, rows }
    }

    pub(crate) fn has_sections(&self) -> bool {
        self.rows.values().any(|row| !row.person.sections.is_empty())
    }
}
