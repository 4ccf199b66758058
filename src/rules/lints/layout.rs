//! Finds the lines that rustfmt would change.

use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};
use std::ops::Range;

/// One stretch of lines that rustfmt would write differently.
pub(super) struct Change {
    /// The first line, from 1.
    pub line: usize,
    /// The first line that rustfmt would put there. `None` if it only takes lines out.
    pub wanted: Option<String>,
}

/// The first change on the way from `written` to `formatted`, outside the lines that are as in `skeleton`.
pub(super) fn first_change(skeleton: &str, written: &str, formatted: &str) -> Option<Change> {
    let written: Vec<&str> = written.lines().collect();
    let formatted: Vec<&str> = formatted.lines().collect();
    let mut is_given = vec![false; written.len()];
    for step in difference(&Vec::from_iter(skeleton.lines()), &written) {
        if step.tag() == DiffTag::Equal {
            is_given[step.new_range()].fill(true);
        }
    }
    for step in difference(&written, &formatted).iter().filter(|step| step.tag() != DiffTag::Equal) {
        let (old, new) = (step.old_range(), step.new_range());
        let Some(own) = lines_at_fault(old.clone(), written.len()).find(|line| !is_given[*line]) else {
            continue;
        };
        // Where lines are joined or split, there is no telling which new one takes an old one's place.
        let offset = if old.len() == new.len() { own - old.start } else { 0 };
        let wanted = formatted[new].get(offset).map(|line| (*line).to_owned());
        return Some(Change { line: own + 1, wanted });
    }
    None
}

/// The lines that are replaced. If some are only added, the two around them.
fn lines_at_fault(old: Range<usize>, length: usize) -> Range<usize> {
    if old.is_empty() { old.start.saturating_sub(1)..length.min(old.start + 1) } else { old }
}

fn difference(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    capture_diff_slices(Algorithm::Myers, old, new)
}
