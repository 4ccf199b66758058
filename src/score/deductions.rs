//! What the repairs cost.

use crate::course::Subject;
use crate::course::{Kata, Part};
use crate::read::Submission;
use crate::repair::draft::{Draft, Repair};
use crate::result::Deduction;
use crate::text::rounded;

impl Draft {
    /// A repair costs points only if it let one of the `graded` parts be graded. Past the most, it costs 0.
    pub fn deductions(&self, kata: &Kata, submission: &Submission, graded: &[&Part]) -> Vec<Deduction> {
        let Some(price) = kata.repairs else { return Vec::new() };
        let mut repairs: Vec<&Repair> = self.repairs.iter().collect();
        repairs.retain(|repair| graded.iter().any(|part| serves(repair, part)));
        repairs.sort_by_key(|repair| {
            (&repair.file, repair.place.as_ref().map(|place| (place.line, place.column)), &repair.message)
        });
        repairs.dedup_by_key(|repair| (&repair.file, &repair.place, &repair.message));
        let mut deductions = Vec::new();
        for (earlier, repair) in repairs.into_iter().enumerate() {
            let left = price.most - price.points * earlier as f64;
            let place = match &repair.place {
                Some(place) => place.to_string(),
                None => submission.name_of(&repair.file).to_owned(),
            };
            deductions.push(Deduction {
                points: rounded(left.clamp(0.0, price.points.max(0.0))),
                message: format!("{place}: {}", repair.message),
                place: repair.place.clone(),
            });
        }
        deductions
    }
}

/// A repair outside the graded functions serves every part that has its code.
fn serves(repair: &Repair, part: &Part) -> bool {
    match &repair.function {
        Some(function) => *function == part.id,
        None => part.subject == Subject::AllCode || part.file == repair.file,
    }
}
