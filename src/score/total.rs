//! Adds the parts up to a grade.

use crate::course::{Kata, Part};
use crate::read::Submission;
use crate::result::{Deduction, GRADER_VERSION, Grade, PartGrade};
use crate::text::{counted, rounded};

pub(crate) fn total(
    kata: &Kata,
    revision: &str,
    submission: &Submission,
    seed: u64,
    parts: Vec<PartGrade>,
    deductions: Vec<Deduction>,
    notes: Vec<String>,
) -> Grade {
    Grade {
        format: Grade::FORMAT,
        kata: kata.id.clone(),
        seed,
        score: score(&parts, &deductions),
        max: rounded(parts.iter().filter(|part| !part.extra).map(|part| part.max).sum()),
        submission: submission.hash.clone(),
        revision: revision.to_owned(),
        grader: GRADER_VERSION.to_owned(),
        parts,
        deductions,
        notes,
        doubts: Vec::new(),
    }
}

pub(super) fn score(parts: &[PartGrade], deductions: &[Deduction]) -> f64 {
    let earned: f64 = parts.iter().map(|part| part.score).sum();
    let deducted: f64 = deductions.iter().map(|deduction| deduction.points).sum();
    rounded((earned - deducted).max(0.0))
}

/// For a student's copy of a kata that has hidden checks.
pub(crate) fn note_on_withheld_checks(parts: &[&Part]) -> Option<String> {
    if parts.iter().all(|part| part.withheld_weight == 0.0) {
        return None;
    }
    let withheld = rounded(parts.iter().map(|part| part.points - part.public_points()).sum());
    Some(format!(
        "This copy does not have the hidden checks, which are worth {} more.",
        counted(withheld, "point")
    ))
}
