//! Watches a student's code from the inside, in a second build that no grade depends on.
//!
//! `instrumented` adds code that makes notes, `notes` reads them, and `rows` turns them into the rows of a trace.

mod additions;
pub(crate) mod calls;
mod instrumented;
mod notes;
mod prints;
pub(crate) mod report;
mod rerun;
mod rows;
mod steps;
mod table;
mod traced;
pub(crate) mod unseen_prints;
mod variables;

pub(crate) use instrumented::Detail;
use notes::Notes;
pub(crate) use report::TracedCall;
pub(crate) use rerun::Rerun;
pub(crate) use rows::Rows;
pub(crate) use traced::Traced;
pub(crate) use unseen_prints::unseen_prints;
