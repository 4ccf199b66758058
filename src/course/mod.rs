//! The **load** stage: finds the katas, in the binary or in a folder, and checks each one's settings.

mod check;
pub mod handout;
mod kata;
mod manifest;
mod mistakes;
pub mod starter;
mod validate;

pub use check::{Cases, Check, Kind, Tests};
pub use kata::{CHECKS, DEFAULT_SEED, GIVEN, Kata, Part, Subject, TypeDefinition};
pub use manifest::{Demand, Fault, Limits, MethodGroup, Repairs, Rule};
pub use mistakes::{KnownMistake, Mistakes, Symptom};

use crate::error::{AtPath, Error, Result};
use crate::text::suggestion;
use include_dir::{Dir, include_dir};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const FOLDERS: [&str; 4] = ["skeleton", "solutions", "checks", "snapshots"];

static SHIPPED: [Dir; 4] = [
    include_dir!("$CARGO_MANIFEST_DIR/skeleton"),
    include_dir!("$CARGO_MANIFEST_DIR/solutions"),
    include_dir!("$CARGO_MANIFEST_DIR/checks"),
    include_dir!("$CARGO_MANIFEST_DIR/snapshots"),
];

/// File contents by a relative path with forward slashes.
pub type Files = BTreeMap<String, Vec<u8>>;

pub struct Course {
    /// `None` for the shipped katas.
    pub folder: Option<PathBuf>,
    pub files: Files,
}

impl Course {
    pub fn shipped() -> Course {
        let mut course = Course { folder: None, files: Files::new() };
        for (top, folder) in FOLDERS.into_iter().zip(&SHIPPED) {
            crate::files::embedded(folder)
                .iter()
                .for_each(|(path, bytes)| course.add(&Path::new(top).join(path), bytes));
        }
        course
    }

    pub fn open(folder: &Path) -> Result<Course> {
        let mut course =
            Course { folder: Some(dunce::canonicalize(folder).reading(folder)?), files: Files::new() };
        for top in FOLDERS.map(|top| folder.join(top)).iter().filter(|top| top.is_dir()) {
            let entries = walkdir::WalkDir::new(top).follow_links(true).into_iter();
            for entry in entries.filter_entry(|entry| entry.file_name() != "target") {
                let entry = entry.reading(top)?;
                if let (true, Ok(path)) = (entry.file_type().is_file(), entry.path().strip_prefix(folder)) {
                    course.add(path, &std::fs::read(entry.path()).reading(entry.path())?);
                }
            }
        }
        if course.ids().is_empty() {
            let folder = folder.display();
            return Err(Error::Usage(format!(
                "{folder} has no checks/<kata>/kata.toml; point --course at a course, or start one with `kata new`"
            )));
        }
        Ok(course)
    }

    /// Text is stored as UTF-8 with plain line ends, so a kata is the same however it was saved.
    fn add(&mut self, path: &Path, bytes: &[u8]) {
        let path = crate::read::slashed(path);
        if path.split('/').any(|name| name.starts_with('.') || name.ends_with('~')) {
            return;
        }
        let is_text = [".rs", ".toml", ".md", ".snap", ".json"].iter().any(|end| path.ends_with(end));
        let bytes = if is_text { crate::read::decode(bytes).text.into_bytes() } else { bytes.to_vec() };
        self.files.insert(path, bytes);
    }

    pub fn ids(&self) -> Vec<&str> {
        let paths =
            self.files.keys().filter_map(|path| path.strip_prefix("checks/")?.strip_suffix("/kata.toml"));
        paths.filter(|id| !id.contains('/')).collect()
    }

    pub fn kata(&self, id: &str) -> Result<Kata> {
        if !self.ids().contains(&id) {
            return Err(Error::Usage(format!("there is no kata `{id}`; {}", suggestion(id, self.ids()))));
        }
        let own = self.files.iter().filter(|(path, _)| path.split('/').nth(1) == Some(id));
        validate::load(id, own.map(|(path, bytes)| (path.clone(), bytes.clone())).collect())
    }

    /// In teaching order; those that have no place in it come last.
    pub fn katas(&self) -> Result<Vec<Kata>> {
        let mut katas = self.ids().into_iter().map(|id| self.kata(id)).collect::<Result<Vec<_>>>()?;
        katas.sort_by_key(|kata| kata.order.unwrap_or(u32::MAX));
        Ok(katas)
    }

    /// The named katas. With no names: those that have an `order`, or all if none has.
    pub fn chosen(&self, ids: &[String]) -> Result<Vec<Kata>> {
        ids.iter().try_for_each(|id| self.kata(id).map(drop))?;
        let mut katas = self.katas()?;
        let has_order = katas.iter().any(|kata| kata.order.is_some());
        katas.retain(|kata| {
            if ids.is_empty() { kata.order.is_some() || !has_order } else { ids.contains(&kata.id) }
        });
        Ok(katas)
    }
}
