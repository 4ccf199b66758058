//! Bundles to hand on: a repository for students, and Gradescope's autograder.
//!
//! Each carries the grader's source, without any kata in it. That pins the version, and needs no registry.
//! It may have a ready binary too.

mod changes;
mod components;
mod folders;
mod grader_source;
mod gradescope;
mod own_files;
mod public;
mod public_code;
mod ready_binary;
mod repository;
mod secrets;
mod update;
mod workflow;

pub use gradescope::gradescope_autograder;
pub(crate) use gradescope::ready_files_for_autograder;
pub(crate) use ready_binary::ReadyBinary;
pub(crate) use repository::student_repository;
pub(crate) use update::{BinaryChange, Update, is_student_repository, update_repository};
