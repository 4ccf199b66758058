//! Builds a submission of a kata that is a Cargo package, without cargo.
//!
//! The kata's tests and drivers join the student's files in one draft, so the same recovery serves them all:
//! a test that does not compile gets a body that panics, just as a method does.

mod assemble;
pub(crate) mod doc_tests;
mod kata_code;
mod prelude;
mod student_code;
pub(crate) mod targets;
mod test_helpers;

pub(super) use assemble::build;
pub(crate) use assemble::{Listing, PackageBuild, compile_driver, list_tests, meets_compile_limit};
pub(super) use targets::Reference;
