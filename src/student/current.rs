//! Tells which kata the student is working on.

use super::folder::Work;
use super::progress::{self, Progress};
use crate::course::Kata;
use crate::files::slashed;
use std::path::Path;
use std::time::SystemTime;

impl Work {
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
        let skeleton = kata.skeleton.clone();
        for name in self.code_files(kata) {
            let path = self.folder(kata).join(&name);
            let Ok(bytes) = std::fs::read(&path) else { continue };
            if skeleton.get(&name) != Some(&crate::read::decode(&bytes).text) {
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
        paths.filter(|path| path.ends_with(".rs")).collect()
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}
