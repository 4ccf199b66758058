//! Bundles to hand on: a repository for students, and Gradescope's autograder.
//!
//! Each carries the grader's source, without any kata in it. That pins the version, and needs no registry.

mod components;
mod grader_source;
mod gradescope;
mod public;
mod public_code;
mod repository;

pub use gradescope::gradescope_autograder;
pub use repository::student_repository;
