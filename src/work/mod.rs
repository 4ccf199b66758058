//! A student's work folder: an ordinary Cargo workspace with a package for each kata, and a `.kata` folder.

mod examples;
mod hints;
mod progress;
mod project;

pub use hints::next_hint;
pub use progress::{Attempt, Progress};
pub use project::{kata_files, project_files, set_up};

use crate::course::{Files, Kata};
use crate::error::{AtPath, Error, Result};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

pub const DEFAULT_FOLDER: &str = "work";
pub const SETTINGS: &str = ".kata/work.toml";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Settings {
    format: u32,
    /// From the work folder. Without it, the katas are the shipped ones.
    course: Option<PathBuf>,
}

pub struct Work {
    pub root: PathBuf,
    pub course: Option<PathBuf>,
}

impl Work {
    /// The work folder that `folder` is in.
    pub fn around(folder: &Path) -> Result<Option<Work>> {
        let Ok(folder) = dunce::canonicalize(folder) else { return Ok(None) };
        folder.ancestors().find(|root| root.join(SETTINGS).is_file()).map(Work::open).transpose()
    }

    pub fn open(root: &Path) -> Result<Work> {
        let path = root.join(SETTINGS);
        let text = crate::read::decode(&std::fs::read(&path).reading(&path)?).text;
        match toml::from_str::<Settings>(&text) {
            Ok(Settings { format: FORMAT, course }) => Ok(Work {
                root: dunce::canonicalize(root).reading(root)?,
                course: course.map(|course| root.join(course)),
            }),
            Ok(_) => {
                Err(Error::Usage(format!("{} is from a newer kata; upgrade the grader", path.display())))
            }
            Err(why) => Err(Error::Usage(format!(
                "{} is damaged ({}); delete it and run `kata init {}`",
                path.display(),
                why.message(),
                root.display()
            ))),
        }
    }

    pub fn folder(&self, kata: &Kata) -> PathBuf {
        self.root.join(&kata.id)
    }

    /// Puts back the skeleton's files. Returns the folder of copies, if any file had been changed.
    pub fn reset(&self, kata: &Kata, only: Option<&str>) -> Result<Option<PathBuf>> {
        let mut fresh = kata_files(kata);
        fresh.retain(|name, _| only.map_or(name.ends_with(".rs"), |only| only == name));
        let mut changed = Files::new();
        for (name, bytes) in fresh.iter().filter(|(name, _)| self.folder(kata).join(name).exists()) {
            let path = self.folder(kata).join(name);
            changed.extend(
                Some((name.clone(), std::fs::read(&path).reading(&path)?)).filter(|(_, old)| old != bytes),
            );
        }
        let backups = self.root.join(".kata").join("backups");
        let copies =
            (1..).map(|number| backups.join(format!("{}-{number}", kata.id))).find(|folder| !folder.exists());
        let copies = copies.filter(|_| !changed.is_empty());
        copies.iter().try_for_each(|folder| crate::files::write_all(folder, &changed))?;
        crate::files::write_all(&self.folder(kata), &fresh).map(|()| copies)
    }

    /// The katas that have a folder here.
    pub fn katas<'a>(&self, all: &'a [Kata]) -> Vec<&'a Kata> {
        all.iter().filter(|kata| self.folder(kata).is_dir()).collect()
    }

    /// The kata last checked, unless another has been edited since.
    pub fn current<'a>(&self, all: &'a [Kata]) -> Option<&'a Kata> {
        let katas = self.katas(all);
        let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        let last_edit = |kata: &&Kata| {
            let files = kata.skeleton().into_iter().map(|(name, text)| (self.folder(kata).join(name), text));
            let edited = files.filter(|(path, text)| {
                std::fs::read(path).is_ok_and(|now| crate::read::decode(&now).text != *text)
            });
            edited.filter_map(|(path, _)| modified(&path)).max()
        };
        let edited = katas.iter().copied().max_by_key(last_edit).filter(|kata| {
            last_edit(kata).is_some() && last_edit(kata) >= modified(&self.root.join(progress::FILE))
        });
        let checked = Progress::load(self).current;
        edited.or(katas.iter().copied().find(|kata| kata.id == checked)).or(katas.first().copied())
    }
}
