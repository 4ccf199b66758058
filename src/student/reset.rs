//! Puts a kata's skeleton back, after it has made a copy of the student's files.

use super::folder::Work;
use super::project::{kata_files, moved_module};
use crate::course::Kata;
use crate::error::{AtPath, Result};
use crate::files::{self, Files, write_all};
use std::path::{Path, PathBuf};

impl Work {
    /// Puts back one file of the skeleton, or all its Rust files.
    /// Returns the folder of copies, if any file had been changed.
    pub fn reset(&self, kata: &Kata, only: Option<&str>) -> Result<Option<PathBuf>> {
        let mut fresh = kata_files(kata);
        match only {
            Some(only) => fresh.retain(|name, _| name == only),
            None => fresh.retain(|name, _| name.ends_with(".rs")),
        }
        let folder = self.folder(kata);
        let mut changed = changed_files(&folder, &fresh)?;
        let moved: Vec<String> = fresh.keys().filter_map(|name| moved_module(&folder, name)).collect();
        for name in &moved {
            changed.insert(name.clone(), files::read(&folder.join(name))?);
        }
        let backup = self.back_up(kata, &changed)?;
        for name in moved {
            let path = folder.join(name);
            std::fs::remove_file(&path).writing(&path)?;
        }
        write_all(&folder, &fresh)?;
        Ok(backup)
    }

    /// Writes the files to a new numbered folder, and returns it. No folder is made for no files.
    fn back_up(&self, kata: &Kata, files: &Files) -> Result<Option<PathBuf>> {
        if files.is_empty() {
            return Ok(None);
        }
        let backups = self.root.join(".kata").join("backups");
        let numbered = |number: u32| backups.join(format!("{}-{number}", kata.id));
        let mut number = 1;
        while numbered(number).exists() {
            number += 1;
        }
        let folder = numbered(number);
        write_all(&folder, files)?;
        Ok(Some(folder))
    }
}

/// The folder's own versions of these files, where they differ.
fn changed_files(folder: &Path, fresh: &Files) -> Result<Files> {
    let mut changed = Files::new();
    for (name, bytes) in fresh {
        let path = folder.join(name);
        if !path.exists() {
            continue;
        }
        let own = files::read(&path)?;
        if own != *bytes {
            changed.insert(name.clone(), own);
        }
    }
    Ok(changed)
}
