//! Finds how far a failing part is from right: a slip in its output, one small edit, or some planted bugs.

mod candidates;
pub(crate) mod distance;
mod edit_search;
pub(crate) mod edits;
mod planted_bugs;
mod search_progress;
mod trials;
