//! The folders that one process of a package may write in.

use super::platform::{self, User};
use crate::error::{AtPath, Result};
use crate::files::Files;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;
use walkdir::WalkDir;

/// What each file or folder counts as at least, so that many empty ones meet the limit too.
const SMALLEST_ENTRY_BYTES: u64 = 16 << 10;
/// Folders that are nested deeper could not be measured, so they count as past every limit.
const DEEPEST: usize = 100;

/// Fails if the temp folder is full, since right code can't write its files then. Call it before they are removed.
pub(super) fn require_room() -> Result<()> {
    let written =
        tempfile::tempfile().and_then(|mut file| file.write_all(&[0; SMALLEST_ENTRY_BYTES as usize]));
    written.writing(&std::env::temp_dir())
}

/// A working folder and a temp folder, side by side. Both are removed when this is dropped.
pub struct Scratch {
    root: TempDir,
    /// The size of the files that the process was given.
    given_bytes: u64,
}

impl Scratch {
    /// Makes the folders, with `files` in the working one. They belong to `user`, if there is one.
    pub(super) fn new(files: &Files, user: Option<User>) -> io::Result<Scratch> {
        let root = TempDir::with_prefix("kata-run-")?;
        platform::create_private_folder(root.path())?;
        let given_bytes = files.values().map(|bytes| bytes.len() as u64 + SMALLEST_ENTRY_BYTES).sum();
        let scratch = Scratch { root, given_bytes };
        let working_folder = scratch.working_folder();
        std::fs::create_dir(&working_folder)?;
        std::fs::create_dir(scratch.temp_folder())?;
        for (name, bytes) in files {
            let path = working_folder.join(name);
            std::fs::create_dir_all(path.parent().unwrap_or(&working_folder))?;
            std::fs::write(path, bytes)?;
        }
        if let Some(user) = user {
            // The root goes last, so no other process of that user can put a link in the way.
            for entry in WalkDir::new(scratch.root()).contents_first(true) {
                platform::give(entry?.path(), user)?;
            }
        }
        Ok(scratch)
    }

    pub(super) fn root(&self) -> &Path {
        self.root.path()
    }

    pub(super) fn working_folder(&self) -> PathBuf {
        self.root().join("work")
    }

    fn temp_folder(&self) -> PathBuf {
        self.root().join("tmp")
    }

    /// Has a command run in these folders.
    pub(super) fn apply_to(&self, command: &mut Command) {
        command.current_dir(self.working_folder());
        command.env("CARGO_MANIFEST_DIR", self.working_folder());
        for name in ["TMPDIR", "TMP", "TEMP"] {
            command.env(name, self.temp_folder());
        }
    }

    /// Some tests start a program by its path in cargo's folder.
    pub(super) fn link_in_target_folder(&self, program: &Path) -> io::Result<()> {
        let folder = self.working_folder().join("target/debug");
        std::fs::create_dir_all(&folder)?;
        let place = folder.join(program.file_name().unwrap_or_default());
        #[cfg(unix)]
        return std::os::unix::fs::symlink(program, place);
        #[cfg(not(unix))]
        std::fs::copy(program, place).map(drop)
    }

    /// The start of a plain file in the working folder. `None` if there is none, or if a link is on the way to it.
    ///
    /// The process must have ended, or it could put a link there after the look.
    pub(super) fn read(&self, name: &str, most_bytes: u64) -> Option<Vec<u8>> {
        let path = self.working_folder().join(name);
        let mut steps = path.ancestors().take_while(|step| *step != self.root());
        if steps.any(Path::is_symlink) || !path.is_file() {
            return None;
        }
        let mut bytes = Vec::new();
        File::open(path).ok()?.take(most_bytes).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    /// About how much the process has added to the folders.
    pub(super) fn written_bytes(&self) -> u64 {
        let mut bytes: u64 = 0;
        for entry in WalkDir::new(self.root()).into_iter().flatten() {
            if entry.depth() > DEEPEST {
                return u64::MAX;
            }
            let size = entry.metadata().map_or(0, |metadata| metadata.len());
            bytes = bytes.saturating_add(size.max(SMALLEST_ENTRY_BYTES));
        }
        bytes.saturating_sub(self.given_bytes)
    }
}
