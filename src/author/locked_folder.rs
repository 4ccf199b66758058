//! A folder that one run at a time may change, and that gets a set of new files whole or not at all.

use crate::error::{AtPath, Error, Result};
use crate::files::{self, Files, UNFINISHED};
use crate::text::digest;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

/// It is there only while a run has the folder, or after one was killed.
const LOCK: &str = ".kata-lock";
/// Lists the new files while they are written, so that the next run can remove those of a killed one.
const JOURNAL: &str = ".kata-new-files.json";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Journal {
    format: u32,
    /// The file that is written last. If it is there, they all are.
    last: String,
    digests: BTreeMap<String, String>,
}

pub(crate) struct LockedFolder {
    root: PathBuf,
    lock: File,
    /// The folders that were made for the lock, the innermost first. They go with it if they stay empty.
    made_folders: Vec<PathBuf>,
}

impl LockedFolder {
    /// Waits for any other run, after a call of `on_wait`. Then it removes what a killed run has left.
    pub(crate) fn open(root: &Path, on_wait: impl Fn()) -> Result<LockedFolder> {
        let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
        let made_folders = root.ancestors().take_while(is_missing).map(Path::to_owned).collect();
        let folder = LockedFolder { root: root.to_owned(), lock: lock(root, on_wait)?, made_folders };
        folder.undo_unfinished()?;
        Ok(folder)
    }

    /// Whether it has nothing but git's own folder.
    pub(crate) fn is_empty(&self) -> Result<bool> {
        let mut entries = self.root.read_dir().reading(&self.root)?.flatten();
        Ok(entries.all(|entry| entry.file_name() == ".git" || entry.file_name() == LOCK))
    }

    /// Writes files that do not exist yet. `last` is the one of them by which other commands know the whole.
    pub(crate) fn add(&self, files: &Files, last: &str) -> Result<()> {
        let mut paths = files.keys().map(|path| self.root.join(path));
        if let Some(taken) = paths.find(|path| path.symlink_metadata().is_ok()) {
            return Err(Error::Usage(format!("{} is there already; move it away", taken.display())));
        }
        let digests = files.iter().map(|(path, bytes)| (path.clone(), digest([bytes]))).collect();
        let journal = Journal { format: FORMAT, last: last.to_owned(), digests };
        let path = self.root.join(JOURNAL);
        let announced = fs::write(&path, serde_json::to_vec(&journal).writing(&path)?).writing(&path);

        let mut in_order = Vec::from_iter(files);
        in_order.sort_by_key(|(path, _)| *path == last);
        let write = |(path, bytes): (&String, &Vec<u8>)| files::write(&self.root.join(path), bytes);
        let written = announced.and_then(|()| in_order.into_iter().try_for_each(write));
        written.and(self.undo_unfinished())
    }

    /// Removes the journal and, unless they are all there, its files. One that someone has edited stays.
    fn undo_unfinished(&self) -> Result<()> {
        let path = self.root.join(JOURNAL);
        if !path.exists() {
            return Ok(());
        }
        let journal: Journal = match serde_json::from_slice(&fs::read(&path).reading(&path)?) {
            // The run ended before it had written the journal, and so before any file.
            Err(error) if error.is_eof() => return fs::remove_file(&path).writing(&path),
            read => read.reading(&path)?,
        };
        if journal.format != FORMAT {
            return Err(Error::Usage(format!("{} is from a newer kata; upgrade the grader", path.display())));
        }
        if !self.root.join(&journal.last).exists() {
            remove_half_written_files(&self.root);
            for (file, written) in &journal.digests {
                self.remove_if_unchanged(&self.root.join(file), written)?;
            }
        }
        fs::remove_file(&path).writing(&path)
    }

    fn remove_if_unchanged(&self, file: &Path, written: &str) -> Result<()> {
        if fs::read(file).is_ok_and(|bytes| digest([bytes]) == written) {
            fs::remove_file(file).writing(file)?;
        }
        for folder in file.ancestors().skip(1).take_while(|folder| *folder != self.root) {
            remove_half_written_files(folder);
            // This removes only an empty one.
            let _ = fs::remove_dir(folder);
        }
        Ok(())
    }
}

impl Drop for LockedFolder {
    fn drop(&mut self) {
        // A run that waits has this file open. The text tells it that the file is gone, so that it locks a new one.
        if fs::remove_file(self.root.join(LOCK)).is_ok() {
            let _ = self.lock.write_all(b"removed");
        }
        for folder in &self.made_folders {
            let _ = fs::remove_dir(folder);
        }
    }
}

fn lock(root: &Path, on_wait: impl Fn()) -> Result<File> {
    if root.is_file() {
        return Err(Error::Usage(format!("{} is a file; name a folder", root.display())));
    }
    let path = root.join(LOCK);
    loop {
        fs::create_dir_all(root).writing(root)?;
        // To empty the file could take away the text that a run has just left in it.
        let file = match File::options().write(true).create(true).truncate(false).open(&path) {
            // The run before this one has just removed its empty folder.
            Err(error) if error.kind() == ErrorKind::NotFound && !root.exists() => continue,
            opened => opened.writing(&path)?,
        };
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            on_wait();
            file.lock().writing(&path)?;
        }
        if file.metadata().writing(&path)?.len() == 0 && path.exists() {
            return Ok(file);
        }
    }
}

fn remove_half_written_files(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(UNFINISHED) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn files_of(paths: &[&str]) -> Files {
        paths.iter().map(|path| ((*path).to_owned(), b"ours".to_vec())).collect()
    }

    /// The folder as a run leaves it that is killed after it has written these of `a/1`, `b/2` and `last`.
    fn killed_after(written: &[&str]) -> tempfile::TempDir {
        let root = tempfile::TempDir::new().unwrap();
        let digests = ["a/1", "b/2", "last"].map(|path| (path.to_owned(), digest(["ours"]))).into();
        let journal = Journal { format: FORMAT, last: "last".to_owned(), digests };
        files::write(&root.path().join(JOURNAL), serde_json::to_vec(&journal).unwrap()).unwrap();
        files::write(&root.path().join(LOCK), "").unwrap();
        files::write_all(root.path(), &files_of(written)).unwrap();
        root
    }

    #[test]
    fn the_files_of_a_killed_run_go_unless_they_are_whole_or_edited() {
        for written in [&[][..], &["a/1"], &["a/1", "b/.kata-unfinished-x"], &["a/1", "b/2"]] {
            let root = killed_after(written);
            assert!(LockedFolder::open(root.path(), || ()).unwrap().is_empty().unwrap(), "{written:?}");
        }
        let early = killed_after(&[]);
        fs::write(early.path().join(JOURNAL), "{\"form").unwrap();
        assert!(LockedFolder::open(early.path(), || ()).unwrap().is_empty().unwrap());

        let whole = killed_after(&["a/1", "b/2", "last"]);
        drop(LockedFolder::open(whole.path(), || ()).unwrap());
        assert!(whole.path().join("a/1").exists() && !whole.path().join(JOURNAL).exists());

        let edited = killed_after(&["a/1", "b/2"]);
        fs::write(edited.path().join("a/1"), "mine").unwrap();
        drop(LockedFolder::open(edited.path(), || ()).unwrap());
        assert!(edited.path().join("a/1").exists() && !edited.path().join("b").exists());
    }

    #[test]
    fn a_write_that_fails_leaves_only_what_was_there() {
        let root = tempfile::TempDir::new().unwrap();
        fs::write(root.path().join("b"), "mine").unwrap();
        for paths in [["a/1", "b/2", "last"], ["a/1", "b", "last"]] {
            LockedFolder::open(root.path(), || ()).unwrap().add(&files_of(&paths), "last").unwrap_err();
            assert_eq!(root.path().read_dir().unwrap().count(), 1);
            assert_eq!(fs::read(root.path().join("b")).unwrap(), b"mine");
        }
    }

    #[test]
    fn runs_take_turns() {
        let root = tempfile::TempDir::new().unwrap();
        let count = root.path().join("count");
        fs::write(&count, "").unwrap();
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    for _ in 0..50 {
                        let _folder = LockedFolder::open(root.path(), || ()).unwrap();
                        fs::write(&count, fs::read_to_string(&count).unwrap() + "x").unwrap();
                    }
                });
            }
        });
        assert_eq!(fs::read(&count).unwrap().len(), 200);
    }
}
