//! Bundles to hand on: a repository for students, and Gradescope's autograder.
//!
//! Each carries the grader's source, without any kata in it. That pins the version, and needs no registry.

mod changes;
mod components;
mod grader_source;
mod gradescope;
mod public;
mod public_code;
mod repository;
mod update;
mod workflow;

pub use gradescope::gradescope_autograder;
pub use repository::student_repository;
pub(crate) use update::{Update, is_student_repository, update_repository};
