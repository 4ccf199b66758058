//! The **repair** stage: makes the draft, which is the grader's own copy of a submission.
//!
//! What a teacher would fix by hand is fixed there, and what can't be parsed is taken out.

pub(crate) mod compiler_repairs;
pub(crate) mod draft;
mod follow_on;
mod names;
pub(crate) mod repairs;
pub(crate) mod stray_io;
pub(crate) mod unit;
