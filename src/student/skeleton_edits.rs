//! Finds what a student has edited in the `skeleton/` of a clone, and copies it to the work folder.
//!
//! Nothing that the student wrote is overwritten, in either place. `cargo run` builds the edited files into the
//! grader, so only the digests in `skeleton/.originals.toml` tell what the files were.

use super::folder::Work;
use super::progress::Progress;
use crate::course::GIVEN;
use crate::error::Result;
use crate::text::digest;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub(crate) const SKELETON: &str = "skeleton";
const ORIGINALS: &str = "skeleton/.originals.toml";
const FORMAT: u32 = 1;

/// The file [`ORIGINALS`].
#[derive(Serialize, Deserialize, PartialEq)]
struct Originals {
    format: u32,
    /// The digest of each Rust file, by its path in `skeleton/`.
    digests: BTreeMap<String, String>,
}

/// A copy of the grader's repository.
pub(crate) struct Repository {
    pub root: PathBuf,
    originals: Originals,
}

/// A file of `skeleton/` that is not the original.
pub(crate) struct SkeletonEdit {
    pub kata: String,
    /// Its path in `skeleton/`, and that of its copy in a work folder.
    pub path: String,
    pub text: String,
}

/// What became of an edit.
#[derive(Debug, PartialEq)]
pub(crate) enum Transfer {
    /// The work folder has it now.
    Copied,
    /// The work folder got it earlier. The student may have gone on there since.
    CopiedEarlier,
    /// The work folder's file has other edits, so both stay as they are.
    BothEdited,
    /// It is in `given.rs`, which grading does not take from the student.
    NotGraded,
}

impl Repository {
    /// The repository that the folder is in.
    pub fn around(folder: &Path) -> Option<Repository> {
        let folder = dunce::canonicalize(folder).ok()?;
        let root = folder.ancestors().find(|root| root.join(ORIGINALS).is_file())?;
        let originals: Originals = toml::from_slice(&std::fs::read(root.join(ORIGINALS)).ok()?).ok()?;
        (originals.format == FORMAT).then(|| Repository { root: root.to_owned(), originals })
    }

    pub fn skeleton_folder(&self) -> PathBuf {
        self.root.join(SKELETON)
    }

    pub fn edits(&self) -> Vec<SkeletonEdit> {
        let mut edits = Vec::new();
        for (path, original) in &self.originals.digests {
            if let Some(text) = text_of(&self.skeleton_folder().join(path))
                && digest([&text]) != *original
                && let Some((kata, _)) = path.split_once('/')
            {
                edits.push(SkeletonEdit { kata: kata.to_owned(), path: path.clone(), text });
            }
        }
        edits
    }

    /// Copies the edited file to the work folder, unless that would overwrite edits that were made there.
    pub fn transfer(&self, edit: &SkeletonEdit, work: &Work) -> Result<Transfer> {
        if Path::new(&edit.path).ends_with(GIVEN) {
            return Ok(Transfer::NotGraded);
        }
        let edited = digest([&edit.text]);
        let last_copied = Progress::load(work).copied_from_skeleton.remove(&edit.path);
        if last_copied.as_ref() == Some(&edited) {
            return Ok(Transfer::CopiedEarlier);
        }
        let target = work.root.join(&edit.path);
        if target.exists() {
            let present = text_of(&target).map(|text| digest([text]));
            let replaceable = [self.originals.digests.get(&edit.path), last_copied.as_ref(), Some(&edited)];
            if present.is_none() || !replaceable.contains(&present.as_ref()) {
                return Ok(Transfer::BothEdited);
            }
        }
        crate::files::write(&target, &edit.text)?;
        Progress::update(work, |progress| {
            progress.current = edit.kata.clone();
            progress.copied_from_skeleton.insert(edit.path.clone(), edited);
        });
        Ok(Transfer::Copied)
    }
}

/// The paths of the files that were copied and have no edits any more. Each is returned once.
pub(crate) fn take_restored(edits: &[SkeletonEdit], work: &Work) -> Vec<String> {
    let mut restored: Vec<String> = Progress::load(work).copied_from_skeleton.into_keys().collect();
    restored.retain(|path| edits.iter().all(|edit| edit.path != *path));
    if !restored.is_empty() {
        Progress::update(work, |progress| {
            progress.copied_from_skeleton.retain(|path, _| !restored.contains(path));
        });
    }
    restored
}

/// A file's text, whatever its encoding and its line ends.
fn text_of(path: &Path) -> Option<String> {
    Some(crate::read::decode(&std::fs::read(path).ok()?).text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::Course;

    /// A student who edits `skeleton/` and runs `cargo test` reads this test's message first.
    #[test]
    fn the_skeletons_are_the_originals() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let mut digests = BTreeMap::new();
        for (path, bytes) in Course::shipped().files {
            if let Some(path) = path.strip_prefix("skeleton/").filter(|path| path.ends_with(".rs")) {
                digests.insert(path.to_owned(), digest([crate::read::decode(&bytes).text]));
            }
        }
        let now = Originals { format: FORMAT, digests };
        if std::env::var_os("KATA_RECORD_SKELETONS").is_some() {
            let header = "# Tells `kata` whether a skeleton has been edited. See CONTRIBUTING.md.\n";
            crate::files::write(&root.join(ORIGINALS), header.to_owned() + &toml::to_string(&now).unwrap())
                .unwrap();
        }
        assert!(
            Repository::around(root).unwrap().originals == now,
            "\n\nYou have edited a file in skeleton/.\n\
             Here, `cargo test` tests the grader. It does not test your code.\n\
             To check your code, run `cargo run`. It copies your edits to work/, and checks them.\n\
             After that, `cargo test` in an exercise's folder in work/ runs the handout's examples.\n\n\
             If you mean to change the exercise itself, run `KATA_RECORD_SKELETONS=1 cargo test --lib skeletons`.\n"
        );
    }
}
