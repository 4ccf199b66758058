//! Small changes to code. `verify` makes them to a reference, and the search for near misses to a student's function.

mod clearing;
mod kinds;
pub(crate) mod mutations;
mod names;
mod planted;
mod small;
mod texts;

pub(crate) use clearing::without_clearing;
pub(crate) use planted::{ChangedLine, without_bugs};
pub(crate) use small::{SmallEdit, applied, small_edits};
pub(crate) use texts::text_edits;
