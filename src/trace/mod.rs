//! Watches a student's code from the inside, in a second build that no grade depends on.
//!
//! `instrumented` adds code that makes notes, `notes` reads them, and `rows` turns them into the rows of a trace.

mod additions;
mod call;
mod instrumented;
mod notes;
mod prints;
pub(crate) mod report;
pub(crate) mod rerun;
mod rows;
mod second_run;
mod steps;
mod table;
pub(crate) mod traced;
mod variables;

pub(crate) use call::TracedCall;
pub(crate) use instrumented::{Detail, Instrumented, OwnFile};
pub(crate) use notes::Notes;
pub(crate) use prints::{PrintKind, print_kinds};
pub(crate) use rows::{Row, Rows, Site, Variable};
