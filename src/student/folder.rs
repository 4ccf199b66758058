//! Finds and opens a work folder, which is known by its `.kata/work.toml`.

use crate::course::Kata;
use crate::error::{AtPath, Error, Result};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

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
        let bytes = std::fs::read(&path).reading(&path)?;
        let settings: Settings = toml::from_slice(&bytes).map_err(|why| {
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
}
