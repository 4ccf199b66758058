//! Finds how far failing code is from right: a slip in its output, one or two small edits, or some planted bugs.

mod by_function;
mod candidates;
mod distance;
mod edit_search;
pub(crate) mod edits;
mod handed_out;
mod planted_bugs;
mod trials;
mod wanted;

pub(crate) use distance::{has_work, search};
pub(crate) use handed_out::HandedOut;
