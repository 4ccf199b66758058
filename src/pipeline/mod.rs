//! The one pipeline that every command calls: build a submission, judge it, apply the rules, and score it.

mod examination;
mod grader;
pub(crate) mod key;
mod old_mistakes;
mod schedule;
mod threads;

pub use grader::{Grader, Options};
#[doc(hidden)]
pub use threads::{STACK_BYTES, on_every_core};
