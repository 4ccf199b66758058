//! The rows of the whole class.

use super::handin_result::HandinResult;
use super::late::LatePolicy;
use super::marks::Marks;
use super::row::Row;
use crate::class::input::canvas_gradebook::PointsPossible;
use crate::class::input::concern::{self, Concern};
use crate::class::input::people::People;
use crate::course::Part;
use crate::text::rounded;
use std::collections::BTreeMap;

/// Every student's score, and what needs a person's eye.
pub struct Gradebook<'a> {
    pub parts: Vec<&'a Part>,
    pub max: f64,
    pub(crate) points_possible: PointsPossible,
    /// One row for each of the [`People`], in their order.
    pub rows: Vec<Row>,
}

impl<'a> Gradebook<'a> {
    /// Makes a row for each student. `results` are for the first of the people, who handed something in.
    pub fn new(
        parts: Vec<&'a Part>,
        class: People,
        results: Vec<HandinResult>,
        marks: &mut Marks,
        late: Option<&LatePolicy>,
    ) -> Gradebook<'a> {
        let mut results = results.into_iter();
        let is_canvas = class.all.iter().any(|person| person.canvas.is_some());
        // Each part's score is rounded by itself, so their sum may be a little above the sum of the points.
        let most = rounded(parts.iter().map(|part| part.points.max(rounded(part.points))).sum());
        let mut rows = Vec::new();
        for (at, person) in class.all.iter().enumerate() {
            let mut row = Row::new(person, results.next(), &parts, marks);
            if let Some(policy) = late {
                row.apply_deadline(policy, &class, at, marks);
            }
            row.doubt_score_above(most);
            if person.canvas.is_none() && (row.score().is_some() || row.is_excused()) {
                if person.fits_two_canvas_ids() {
                    let why = "the file's name fits two Canvas ids; pass Canvas's gradebook with --roster";
                    row.concerns.push(concern::waits_because(why));
                } else if is_canvas {
                    row.concerns.push((Concern::NotInUpload, "no Canvas id".to_owned()));
                }
            }
            row.drop_settled_doubts(marks);
            rows.push(row);
        }
        let max = rounded(parts.iter().filter(|part| !part.extra).map(|part| part.public_points()).sum());
        Gradebook { parts, max, points_possible: class.points_possible, rows }
    }

    /// The rows, sorted by the student's id.
    pub fn by_id(&self) -> Vec<&Row> {
        let mut rows: Vec<&Row> = self.rows.iter().collect();
        rows.sort_by_key(|row| &row.person.id);
        rows
    }

    /// Who has each concern, with its details.
    pub fn concerns(&self) -> BTreeMap<Concern, Vec<(&Row, &str)>> {
        let mut all = BTreeMap::<Concern, Vec<(&Row, &str)>>::new();
        for row in self.by_id() {
            for (concern, details) in &row.concerns {
                all.entry(*concern).or_default().push((row, details));
            }
        }
        all
    }
}
