//! The **load** stage: finds the katas, in the binary or in a folder, and checks each one's settings.

mod check;
pub mod handout;
mod kata;
mod manifest;
mod mistakes;
pub(crate) mod samples;
mod saved_text;
pub mod starter;
mod types;
mod validate;

pub use check::{Cases, Check, Kind, Tests};
pub use kata::{CHECKS, DEFAULT_SEED, GIVEN, Kata, Part, Subject, TypeDefinition};
pub use manifest::{Demand, Fault, Limits, MethodGroup, Repairs, Rule};
pub use mistakes::{KnownMistake, Mistakes, Symptom};

use crate::error::{AtPath, Error, Result};
use crate::text::suggestion;
use include_dir::{Dir, include_dir};
use std::path::{Path, PathBuf};

pub const FOLDERS: [&str; 4] = ["skeleton", "solutions", "checks", "snapshots"];

static SHIPPED: [Dir; 4] = [
    include_dir!("$CARGO_MANIFEST_DIR/skeleton"),
    include_dir!("$CARGO_MANIFEST_DIR/solutions"),
    include_dir!("$CARGO_MANIFEST_DIR/checks"),
    include_dir!("$CARGO_MANIFEST_DIR/snapshots"),
];

#[doc(hidden)]
pub use crate::files::Files;

pub struct Course {
    /// `None` for the shipped katas.
    pub folder: Option<PathBuf>,
    pub files: Files,
}

/// The katas of a course that load, in teaching order, and the error of each that does not.
pub(crate) struct Loaded {
    pub(crate) katas: Vec<Kata>,
    pub(crate) errors: Vec<Error>,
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

    fn add(&mut self, path: &Path, bytes: &[u8]) {
        let path = crate::files::slashed(path);
        if path.split('/').any(|name| name.starts_with('.') || name.ends_with('~')) {
            return;
        }
        let bytes = saved_text::as_written(&path, bytes);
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
        let files: Files = own.map(|(path, bytes)| (path.clone(), bytes.clone())).collect();
        saved_text::require_utf_8(&files)?;
        validate::load(id, files)
    }

    /// In teaching order; those that have no place in it come last.
    pub fn katas(&self) -> Result<Vec<Kata>> {
        self.load(|_| true).all()
    }

    /// Loads the katas whose ids are wanted. One that is broken does not stop the others.
    pub(crate) fn load(&self, is_wanted: impl Fn(&str) -> bool) -> Loaded {
        let mut loaded = Loaded { katas: Vec::new(), errors: Vec::new() };
        for id in self.ids().into_iter().filter(|id| is_wanted(id)) {
            match self.kata(id) {
                Ok(kata) => loaded.katas.push(kata),
                Err(error) => loaded.errors.push(error),
            }
        }
        loaded.katas.sort_by_key(|kata| kata.order.unwrap_or(u32::MAX));
        loaded
    }

    /// The named katas. With no names: those that have an `order`, or all if none has.
    pub fn chosen(&self, ids: &[String]) -> Result<Vec<Kata>> {
        if !ids.is_empty() {
            ids.iter().try_for_each(|id| self.kata(id).map(drop))?;
            return self.load(|id| ids.iter().any(|named| named == id)).all();
        }
        let mut katas = self.katas()?;
        if katas.iter().any(|kata| kata.order.is_some()) {
            katas.retain(|kata| kata.order.is_some());
        }
        Ok(katas)
    }
}

impl Loaded {
    /// The katas, or the first error if any is broken.
    fn all(self) -> Result<Vec<Kata>> {
        match self.errors.into_iter().next() {
            Some(error) => Err(error),
            None => Ok(self.katas),
        }
    }
}
