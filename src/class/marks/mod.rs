//! What staff have entered. Only this folder changes it.
//!
//! `intake` takes in the files of one run, and `current_work` ties the marks to the hand-ins once those are graded.

mod current_work;
pub(crate) mod field;
pub(crate) mod intake;
pub(crate) mod line_comments;
mod page_file;
mod sheets;
pub(crate) mod stored;
