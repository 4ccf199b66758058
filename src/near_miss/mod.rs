//! Finds how far a failing part is from right: a slip in its output, one small edit, or some planted bugs.

mod distance;
mod edit_search;
pub(crate) mod edits;
mod planted_bugs;
mod trials;

pub(crate) use distance::{has_work, search};
