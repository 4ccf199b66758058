//! Has clippy and rustfmt look at a student's own text, and keeps the warnings that are the student's doing.

mod attributes;
mod layout;
mod run;
mod skeleton;

pub(crate) use run::{add_lints, clippy_advice};
