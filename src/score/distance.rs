//! The points and the advice that a failing part gets by how far it is from right, and not by the checks that it passes.

use crate::course::{CheckId, Part, PlantedBug};
use crate::result::Place;
use crate::text::counted;
use std::collections::BTreeMap;

const ONE_CHANGE: &str = "Your code is one small change away from passing.";
const NEARLY_RIGHT_OUTPUT: &str = "Your output is nearly right. Check the capital letters, spaces, punctuation and spelling, on every line.";

const TWO_CHANGES: &str = "Your code is two small changes away from passing.";
const COMPILERS_FIX: &str = "With the change that the compiler suggests, your code passes.";

/// What the search for near misses has found.
#[derive(Default)]
pub(crate) struct NearMisses<'a> {
    /// For each part that is one function, by its id.
    pub of_parts: BTreeMap<String, Distance<'a>>,
    /// For the checks of the other parts.
    pub of_checks: BTreeMap<CheckId, Near>,
    /// The compiler's limits kept some edits from being tried, for code that has no other.
    pub is_cut_short: bool,
}

/// How far a failing part is from right.
pub(crate) enum Distance<'a> {
    Near(Near),
    Bugs(Bugs<'a>),
}

/// One or two changes make the code pass.
#[derive(Clone)]
pub(crate) struct Near {
    pub changes: u32,
    /// What the first of them is about, and where it is.
    pub slip: Slip,
    pub place: Option<Place>,
}

#[derive(Clone, Copy)]
pub(crate) enum Slip {
    Edit,
    Wording,
    CompileError,
}

impl NearMisses<'_> {
    pub fn keep_nearest(&mut self, check: CheckId, near: &Near) {
        if self.of_checks.get(&check).is_none_or(|known| near.changes < known.changes) {
            self.of_checks.insert(check, near.clone());
        }
    }
}

impl Near {
    pub const MOST_CHANGES: u32 = 2;

    /// The share of the points that it keeps, where one change keeps `share`.
    pub(super) fn kept(&self, share: f64) -> f64 {
        share.powi(self.changes as i32)
    }

    pub(super) fn help(&self) -> &'static str {
        match (self.changes, self.slip) {
            (1, Slip::Edit) => ONE_CHANGE,
            (1, Slip::Wording) => NEARLY_RIGHT_OUTPUT,
            (1, Slip::CompileError) => COMPILERS_FIX,
            _ => TWO_CHANGES,
        }
    }
}

/// What is left of a part's planted bugs.
pub(crate) struct Bugs<'a> {
    pub left: usize,
    /// Otherwise the code has other bugs too, and at least that many are left.
    pub is_exact: bool,
    /// The planted bug that causes the failure which the report shows.
    pub behind_failure: Option<&'a PlantedBug>,
    /// The line of a small error that is not one of the planted bugs.
    pub other_error: Option<Place>,
}

impl Distance<'_> {
    /// `share` is what a near miss keeps of the part's points.
    pub(super) fn points(&self, part: &Part, by_checks: f64, share: f64) -> f64 {
        let near_miss = part.public_points() * share;
        let bugs = match self {
            Distance::Near(near) => return by_checks.max(part.public_points() * near.kept(share)),
            Distance::Bugs(bugs) => bugs,
        };
        // Buggy code passes some checks by luck, so only the count can make every fix raise the score.
        let fixed = part.bugs.len().saturating_sub(bugs.left);
        let by_count = near_miss * fixed as f64 / (part.bugs.len() - 1).max(1) as f64;
        if bugs.is_exact { by_count } else { by_count.min(by_checks) }
    }

    /// The line that must change.
    pub(super) fn place(&self) -> Option<&Place> {
        match self {
            Distance::Near(near) => near.place.as_ref(),
            Distance::Bugs(bugs) => bugs.other_error.as_ref(),
        }
    }

    pub(super) fn help(&self, part: &Part) -> Option<String> {
        match self {
            Distance::Near(near) => Some(near.help().to_owned()),
            Distance::Bugs(bugs) => count_in_words(bugs, part.bugs.len()),
        }
    }
}

fn count_in_words(bugs: &Bugs, planted: usize) -> Option<String> {
    let left = bugs.left;
    if left > planted || (!bugs.is_exact && left == 1) {
        return None;
    }
    let of = counted(planted, "bug");
    Some(match (left, bugs.is_exact) {
        (1, _) => format!("1 of {of} is left. {ONE_CHANGE}"),
        (_, true) => format!("{left} of {of} are left. Each one that you fix counts."),
        (_, false) => format!("At least {left} of {of} are left."),
    })
}
