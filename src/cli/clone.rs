//! Helps a student who edits `skeleton/` in a clone of this repository, though commands check the work folder.

use super::output;
use crate::course::{Course, Kata};
use crate::error::{Error, Result};
use crate::student::Work;
use crate::student::skeleton_edits::{Repository, SkeletonEdit, Transfer, take_restored};
use std::path::Path;

/// Copies the edits to the work folder. Returns what the student must be told, with nothing for edits copied earlier.
pub(super) fn copy_edits(repository: &Repository, work: &Work) -> Result<Vec<String>> {
    let edits = repository.edits();
    let mut messages = Vec::new();
    for edit in &edits {
        if !work.root.join(&edit.kata).is_dir() {
            crate::student::set_up(&work.root, &[&Course::shipped().kata(&edit.kata)?], None)?;
        }
        let edited = in_skeleton(repository, &edit.path);
        let copy = output::shown(&work.root.join(&edit.path));
        match repository.transfer(edit, work)? {
            Transfer::CopiedEarlier => {}
            Transfer::Copied => messages.push(format!(
                "Your edits in {edited} are now copied to {copy}. Edit that file from now on."
            )),
            Transfer::BothEdited => messages.push(format!(
                "You edited both {edited} and {copy}. Only {copy} is checked. Copy what you need into it, then run {}.",
                restore_command(&edited)
            )),
            Transfer::NotGraded => messages.push(format!(
                "Your edits in {edited} are not used: grading uses the original. Move your code to another file, then run {}.",
                restore_command(&edited)
            )),
        }
    }
    for path in take_restored(&edits, work) {
        messages.push(format!(
            "{} is the original again. {} has not changed, and it is the file that is checked.",
            in_skeleton(repository, &path),
            output::shown(&work.root.join(&path))
        ));
    }
    Ok(messages)
}

/// The edit that `cargo run` has built into the grader as this kata's skeleton, if there is one.
pub(super) fn built_in_edit(repository: &Repository, kata: &Kata) -> Option<SkeletonEdit> {
    let is_built_in = |edit: &SkeletonEdit| {
        kata.skeleton
            .iter()
            .any(|(file, text)| edit.path == format!("{}/{file}", kata.id) && edit.text == *text)
    };
    repository.edits().into_iter().find(is_built_in)
}

/// Refuses to reset a kata to a skeleton that has the student's own edits in it.
pub(super) fn require_original(repository: &Repository, kata: &Kata) -> Result<()> {
    let Some(edit) = built_in_edit(repository, kata) else { return Ok(()) };
    let edited = in_skeleton(repository, &edit.path);
    Err(Error::Usage(format!(
        "`reset` needs the original {edited}, but you have edited it. Run {} to get the original back, \
         then reset again. If you have committed your edits, add `--source=origin/HEAD`.",
        restore_command(&edited)
    )))
}

/// What to say after a reset, for each file of the kata that still has edits in `skeleton/`.
pub(super) fn edits_left(repository: &Repository, kata: &Kata) -> Vec<String> {
    let mut messages = Vec::new();
    for edit in repository.edits().iter().filter(|edit| edit.kata == kata.id) {
        let edited = in_skeleton(repository, &edit.path);
        messages.push(format!("{edited} still has your edits. {} removes them.", restore_command(&edited)));
    }
    messages
}

/// The path of a file of `skeleton/`, as messages show it.
fn in_skeleton(repository: &Repository, path: &str) -> String {
    output::shown(&repository.skeleton_folder().join(path))
}

fn restore_command(file: &str) -> String {
    format!("`git restore {}`", output::quoted(Path::new(file)))
}
