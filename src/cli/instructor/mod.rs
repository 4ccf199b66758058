//! The commands that only instructors use. A student's install leaves them out.

mod compare;
mod export;
mod grade;
mod gradebook;
mod import;
mod new;
mod regrade;
mod verify;

use super::{Outcome, context, output};
use crate::author::locked_folder::LockedFolder;
use crate::author::starter;
use crate::course::MANIFEST;
use crate::error::Result;
use crate::files::Files;
use clap::Subcommand;
use std::path::Path;

#[derive(Subcommand)]
pub(super) enum Command {
    /// Grade a class
    Grade(Box<grade::Grade>),
    /// Grade a class again, with the options of its last run
    Regrade(regrade::Regrade),
    /// Find bugs that the tests miss, by comparing a graded class with the reference
    Compare(compare::Compare),
    /// Join results folders into one CSV, with each student's total
    Gradebook(gradebook::Gradebook),
    /// Write a repository for students, or an autograder for Gradescope
    Export(export::Export),
    /// Make a kata from a Cargo exercise and its tests
    Import(import::Import),
    /// Start a kata of your own
    New(new::New),
    /// Prove a kata's checks against its reference, skeleton, right/ and wrong/
    Verify(verify::Verify),
}

impl Command {
    pub(super) fn run(self, flag: Option<&Path>) -> Result<Outcome> {
        let here = context::course_here();
        let course = flag.or(here.as_deref());
        match self {
            Command::Grade(grade) => grade.run(course, None),
            // A regrade keeps the course of the last run, wherever it is started.
            Command::Regrade(regrade) => regrade.run(flag),
            Command::Compare(compare) => compare.run(flag),
            Command::Gradebook(gradebook) => gradebook.run(),
            Command::Export(export) => export.run(course),
            Command::Import(import) => import.run(course),
            Command::New(new) => new.run(course),
            Command::Verify(verify) => verify.run(course),
        }
    }
}

pub(super) fn lock(folder: &Path) -> Result<LockedFolder> {
    LockedFolder::open(folder, || {
        output::warn(&format!("Waiting for another run of kata, which is writing in {}.", folder.display()));
    })
}

/// Writes the whole of a new kata, or none of it. A course has the kata once it has its `kata.toml`.
pub(super) fn add_kata(course: &Path, id: &str, files: &Files) -> Result<()> {
    let folder = lock(course)?;
    starter::require_unused(course, id)?;
    folder.add(files, &format!("checks/{id}/{MANIFEST}"))
}
