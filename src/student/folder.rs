//! Finds and opens a work folder, which is known by its `.kata/work.toml`, and tells which kata is being worked on.

use super::progress::{self, Progress};
use crate::course::Kata;
use crate::error::{AtPath, Error, Result};
use crate::files::{self, slashed};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The name of a work folder, unless the student chooses another.
pub const DEFAULT_FOLDER: &str = "work";
/// The path of the settings inside a work folder.
pub const SETTINGS: &str = ".kata/work.toml";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Settings {
    format: u32,
    /// The course's path from the work folder. Without it, the katas are the shipped ones.
    course: Option<PathBuf>,
}

/// The text of the settings of a new work folder.
pub(super) fn settings_text(course: Option<&Path>) -> String {
    let settings = Settings { format: FORMAT, course: course.map(Path::to_owned) };
    // Only a path that is not UTF-8 can fail. `Work::open` then reports the empty file as damaged.
    toml::to_string(&settings).unwrap_or_default()
}

/// A work folder.
pub struct Work {
    pub root: PathBuf,
    /// The folder of its course. `None` for the shipped katas.
    pub course: Option<PathBuf>,
}

impl Work {
    /// Whether this folder is the top of a work folder.
    pub(crate) fn is_at(folder: &Path) -> bool {
        folder.join(SETTINGS).is_file()
    }

    /// The work folder that `folder` is in.
    pub fn around(folder: &Path) -> Result<Option<Work>> {
        let Ok(folder) = dunce::canonicalize(folder) else { return Ok(None) };
        let Some(root) = folder.ancestors().find(|root| Work::is_at(root)) else { return Ok(None) };
        Ok(Some(Work::open(root)?))
    }

    /// The work folder whose top is `root`.
    pub fn open(root: &Path) -> Result<Work> {
        let path = root.join(SETTINGS);
        let settings: Settings = toml::from_slice(&files::read(&path)?).map_err(|why| {
            Error::Usage(format!(
                "{} is damaged ({}); delete it and run `kata init {}`",
                path.display(),
                why.message(),
                root.display()
            ))
        })?;
        if settings.format != FORMAT {
            return Err(Error::Usage(format!("{} is from a newer kata; upgrade the grader", path.display())));
        }
        Ok(Work {
            root: dunce::canonicalize(root).reading(root)?,
            course: settings.course.map(|course| root.join(course)),
        })
    }

    /// The folder of one kata.
    pub fn folder(&self, kata: &Kata) -> PathBuf {
        self.root.join(&kata.id)
    }

    /// The katas that have a folder here.
    pub fn katas<'a>(&self, all: &'a [Kata]) -> Vec<&'a Kata> {
        all.iter().filter(|kata| self.folder(kata).is_dir()).collect()
    }

    /// The kata last checked, unless another has been edited since. At the start, it is the first kata.
    pub fn current<'a>(&self, all: &'a [Kata]) -> Option<&'a Kata> {
        let katas = self.katas(all);
        let last_edited = katas.iter().copied().max_by_key(|kata| self.last_edit(kata))?;
        let edited_at = self.last_edit(last_edited);
        let checked_at = modified(&self.root.join(progress::FILE));
        if edited_at.is_some() && edited_at >= checked_at {
            return Some(last_edited);
        }
        let last_checked = Progress::load(self).current;
        katas.iter().find(|kata| kata.id == last_checked).or(katas.first()).copied()
    }

    /// The latest time at which a file that differs from the skeleton was saved.
    fn last_edit(&self, kata: &Kata) -> Option<SystemTime> {
        let mut latest = None;
        for name in self.code_files(kata) {
            let path = self.folder(kata).join(&name);
            let Ok(bytes) = std::fs::read(&path) else { continue };
            if kata.skeleton.get(&name) != Some(&crate::read::decode(&bytes).text) {
                latest = latest.max(modified(&path));
            }
        }
        latest
    }

    /// The paths of the student's code in the kata's folder. In a package, the student may have added some.
    fn code_files(&self, kata: &Kata) -> Vec<String> {
        if kata.code_folder.is_empty() {
            return kata.student_files.clone();
        }
        let folder = self.folder(kata);
        let entries = walkdir::WalkDir::new(folder.join(kata.code_folder)).into_iter().flatten();
        let paths = entries.filter_map(|entry| Some(slashed(entry.path().strip_prefix(&folder).ok()?)));
        let beside_tests = kata.student_files.iter().filter(|file| !kata.is_in_code_folder(file));
        paths.filter(|path| path.ends_with(".rs")).chain(beside_tests.cloned()).collect()
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}
