//! Changes to the files of a repository, which are made all together, and the list of the files that we wrote in `.kata`.
//!
//! An update removes no other file there.

use super::{COURSE, GRADER};
use crate::error::{AtPath, Error, Result};
use crate::files::{self, Files};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::Path;

/// Holds the new files until all are written. The folder is locked meanwhile. The next run removes one that a killed run has left.
const STAGE: &str = ".kata/unfinished-update";

/// One file that is added, replaced or removed.
pub(super) struct Change {
    pub(super) path: String,
    /// `None` if there is no such file yet.
    pub(super) before: Option<Vec<u8>>,
    /// `None` to remove the file.
    pub(super) after: Option<Vec<u8>>,
}

/// The file's bytes, or `None` if there is nothing at this path.
pub(super) fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>> {
    if path.symlink_metadata().is_err() {
        return Ok(None);
    }
    Ok(Some(files::read(path)?))
}

/// The files below `root/folder`, by their paths from `root`, without what cargo has built there.
pub(super) fn files_below(root: &Path, folder: &str) -> Result<Files> {
    let mut found = Files::new();
    let top = root.join(folder);
    if !top.is_dir() {
        return Ok(found);
    }
    let built = top.join("target");
    for entry in walkdir::WalkDir::new(&top).into_iter().filter_entry(|entry| entry.path() != built) {
        let path = entry.reading(&top)?.into_path();
        if path.is_file() {
            found.insert(files::slashed(path.strip_prefix(root).reading(&path)?), files::read(&path)?);
        }
    }
    Ok(found)
}

/// Makes the changes in their order. If one fails, the folder is put back as it was.
pub(super) fn apply(root: &Path, changes: &[Change]) -> Result<()> {
    let stage = root.join(STAGE);
    let result = write_stage(&stage, changes).and_then(|()| move_into_place(root, &stage, changes));
    // What is left there is only a copy.
    let _ = std::fs::remove_dir_all(&stage);
    result
}

/// Writes every new file beside the old ones, so that a full disk is found before anything has changed.
fn write_stage(stage: &Path, changes: &[Change]) -> Result<()> {
    for (number, change) in changes.iter().enumerate() {
        if let Some(bytes) = &change.after {
            files::write(&stage.join(number.to_string()), bytes)?;
        }
    }
    Ok(())
}

fn move_into_place(root: &Path, stage: &Path, changes: &[Change]) -> Result<()> {
    for (number, change) in changes.iter().enumerate() {
        let Err(error) = make(root, &stage.join(number.to_string()), change) else { continue };
        for made in changes[..number].iter().rev() {
            undo(root, made)?;
        }
        return Err(Error::Fault(format!("{error}. Nothing was changed")));
    }
    Ok(())
}

fn make(root: &Path, staged: &Path, change: &Change) -> Result<()> {
    if change.after.is_none() {
        return remove(root, &change.path);
    }
    let path = root.join(&change.path);
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder).writing(folder)?;
    }
    std::fs::rename(staged, &path).writing(&path)
}

fn undo(root: &Path, change: &Change) -> Result<()> {
    match &change.before {
        Some(bytes) => files::write(&root.join(&change.path), bytes),
        None => remove(root, &change.path),
    }
}

/// Removes the file, and each folder that this leaves empty.
fn remove(root: &Path, file: &str) -> Result<()> {
    let path = root.join(file);
    std::fs::remove_file(&path).writing(&path)?;
    for folder in path.ancestors().skip(1).take_while(|folder| *folder != root) {
        if std::fs::remove_dir(folder).is_err() {
            break;
        }
    }
    Ok(())
}

pub(super) const OWN_FILES: &str = ".kata/exported.json";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct List {
    format: u32,
    files: BTreeSet<String>,
}

/// The list's text, with those of the paths that are in the course's copy or in the grader.
pub(super) fn text<'a>(paths: impl IntoIterator<Item = &'a String>) -> Result<Vec<u8>> {
    let is_listed = |path: &&String| path.starts_with(COURSE) || path.starts_with(GRADER);
    let list = List { format: FORMAT, files: paths.into_iter().filter(is_listed).cloned().collect() };
    serde_json::to_vec_pretty(&list).writing(Path::new(OWN_FILES))
}

/// A repository of version 0.1 has no list. All of its `.kata` is ours then, but for solutions, which we never write.
pub(super) fn read(root: &Path) -> Result<BTreeSet<String>> {
    let path = root.join(OWN_FILES);
    let Some(bytes) = read_if_there(&path)? else {
        let mut files = files_below(root, GRADER)?;
        files.extend(files_below(root, COURSE)?);
        files.retain(|path, _| !path.starts_with(&format!("{COURSE}/solutions/")));
        return Ok(files.into_keys().collect());
    };
    let list: List = serde_json::from_slice(&bytes).reading(&path)?;
    if list.format != FORMAT {
        return Err(Error::Usage(format!("{} is from a newer kata; upgrade the grader", path.display())));
    }
    Ok(list.files)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_that_fails_undoes_those_before_it() {
        let root = tempfile::TempDir::new().unwrap();
        let before = Files::from(["a", "b", "in-the-way"].map(|path| (path.to_owned(), b"old".to_vec())));
        files::write_all(root.path(), &before).unwrap();
        let change = |path: &str, after: Option<&str>| Change {
            path: path.to_owned(),
            before: before.get(path).cloned(),
            after: after.map(Vec::from),
        };
        let changes = [
            change("a", Some("new")),
            change("b", None),
            change("c/d", Some("new")),
            change("in-the-way/e", Some("new")),
        ];
        let error = apply(root.path(), &changes).unwrap_err().to_string();
        assert!(error.contains("in-the-way") && error.contains("Nothing was changed"), "{error}");
        assert_eq!(files_below(root.path(), "").unwrap(), before);
        assert!(!root.path().join("c").exists());
    }
}
