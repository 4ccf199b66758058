//! Bundles to hand on: a repository for students, and Gradescope's autograder.
//!
//! Each carries the grader's source, without any kata in it. That pins the version, and needs no registry.
//! It may have a ready binary too.

use crate::course::{FOLDERS, Kata};
use std::collections::BTreeSet;

mod changes;
mod grader_source;
mod gradescope;
mod public;
mod repository;
mod secrets;
mod update;

pub(crate) use grader_source::ReadyBinary;
pub use gradescope::gradescope_autograder;
pub(crate) use gradescope::ready_files_for_autograder;
pub(crate) use repository::student_repository;
pub(crate) use update::{BinaryChange, Update, is_student_repository, update_repository};

/// The components of Rust that the katas' linters need, by their names in rustup.
pub(super) fn needed_by(katas: &[&Kata]) -> BTreeSet<&'static str> {
    katas.iter().flat_map(|kata| kata.linters()).map(|linter| linter.name()).collect()
}

pub(super) const COURSE: &str = ".kata/course";
pub(super) const GRADER: &str = ".kata/grader";

/// The folders of the repository that hold a kata: the one that students work in, and those of the course's copy.
pub(super) fn folders_of_kata(id: &str) -> impl Iterator<Item = String> {
    FOLDERS.map(|top| format!("{COURSE}/{top}/{id}")).into_iter().chain([id.to_owned()])
}

/// The path of a file inside one of those folders. `None` if it is in none.
pub(super) fn path_in_kata<'a>(path: &'a str, id: &str) -> Option<&'a str> {
    folders_of_kata(id).find_map(|folder| path.strip_prefix(&folder)?.strip_prefix('/'))
}
