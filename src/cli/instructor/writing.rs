//! How the commands that make a course or a handout get at its folder.

use crate::author::locked_folder::LockedFolder;
use crate::author::starter;
use crate::cli::output;
use crate::course::MANIFEST;
use crate::error::Result;
use crate::files::Files;
use std::path::Path;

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
