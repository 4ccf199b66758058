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
pub(crate) use assemble::{
    Listing, PackageBuild, build_with_tests, compile_driver, list_tests, meets_compile_limit,
};
pub(crate) use kata_code::starts_program;
pub(super) use targets::Reference;
