//! A course: the files of its katas, from the binary or from a folder.
//!
//! Their text is UTF-8, and only what git or an editor adds to it is taken off.

use super::{Kata, MANIFEST, manifest};
use crate::error::{AtPath, Error, Result};
use crate::files::{Files, embedded, slashed, under};
use crate::text::suggestion;
use include_dir::{Dir, include_dir};
use std::path::{Path, PathBuf};

/// The folders of a course. Each has a folder for each kata.
pub const FOLDERS: [&str; 4] = ["skeleton", "solutions", "checks", "snapshots"];

static SHIPPED: [Dir; 4] = [
    include_dir!("$CARGO_MANIFEST_DIR/skeleton"),
    include_dir!("$CARGO_MANIFEST_DIR/solutions"),
    include_dir!("$CARGO_MANIFEST_DIR/checks"),
    include_dir!("$CARGO_MANIFEST_DIR/snapshots"),
];

/// A set of katas: the shipped ones, or those in an instructor's folder.
pub struct Course {
    /// Where the course was read from. `None` for the shipped katas.
    pub(crate) folder: Option<PathBuf>,
    pub(crate) files: Files,
    is_shipped: bool,
}

/// The katas of a course that load, in teaching order, and the error of each that does not.
pub(crate) struct Loaded {
    pub(crate) katas: Vec<Kata>,
    pub(crate) errors: Vec<Error>,
}

impl Course {
    /// The katas that are built into the grader.
    pub fn shipped() -> Course {
        let mut course = Course { folder: None, files: Files::new(), is_shipped: true };
        for (top, folder) in FOLDERS.into_iter().zip(&SHIPPED) {
            for (path, bytes) in under(top, embedded(folder)) {
                course.add(path, &bytes);
            }
        }
        course
    }

    /// A course of these files, as if they had been read from a folder.
    pub(crate) fn of(files: Files) -> Course {
        let mut course = Course { folder: None, files: Files::new(), is_shipped: false };
        for (path, bytes) in files {
            course.add(path, &bytes);
        }
        course
    }

    /// Whether this folder is the top of a course, which has at least one kata.
    pub(crate) fn is_at(folder: &Path) -> bool {
        let Ok(katas) = folder.join("checks").read_dir() else { return false };
        katas.flatten().any(|kata| kata.path().join(MANIFEST).is_file())
    }

    /// Reads the course in this folder. It is an error if the folder has no kata.
    pub fn open(folder: &Path) -> Result<Course> {
        let mut course = Course {
            folder: Some(dunce::canonicalize(folder).reading(folder)?),
            files: Files::new(),
            is_shipped: false,
        };
        for top in FOLDERS {
            course.add_folder(folder, top)?;
        }
        if course.ids().is_empty() {
            let folder = folder.display();
            return Err(Error::Usage(format!(
                "{folder} has no checks/<kata>/kata.toml; point --course at a course, or start one with `kata new`"
            )));
        }
        Ok(course)
    }

    /// Adds every file below one of the [`FOLDERS`], except what cargo has built there.
    fn add_folder(&mut self, root: &Path, top: &str) -> Result<()> {
        let top = root.join(top);
        if !top.is_dir() {
            return Ok(());
        }
        let entries = walkdir::WalkDir::new(&top).follow_links(true).into_iter();
        for entry in entries.filter_entry(|entry| entry.file_name() != "target") {
            let entry = entry.reading(&top)?;
            if !entry.file_type().is_file() {
                continue;
            }
            let path = entry.path();
            let bytes = std::fs::read(path).reading(path)?;
            let relative = path.strip_prefix(root).reading(path)?;
            self.add(slashed(relative), &bytes);
        }
        Ok(())
    }

    /// Adds one file, unless it is hidden or an editor's backup. A linter's settings may be hidden.
    fn add(&mut self, path: String, bytes: &[u8]) {
        let is_hidden =
            |name: &str| name.starts_with('.') && ![".rustfmt.toml", ".clippy.toml"].contains(&name);
        if path.split('/').any(|name| is_hidden(name) || name.ends_with('~')) {
            return;
        }
        let bytes = as_written(&path, bytes);
        self.files.insert(path, bytes);
    }

    /// The id of each kata, in alphabetical order.
    pub fn ids(&self) -> Vec<&str> {
        let paths =
            self.files.keys().filter_map(|path| path.strip_prefix("checks/")?.strip_suffix("/kata.toml"));
        paths.filter(|id| !id.contains('/')).collect()
    }

    /// The id of each kata, in teaching order. It loads none, so it is quick.
    pub(crate) fn ids_in_teaching_order(&self) -> Vec<&str> {
        let mut ids = self.ids();
        ids.sort_by_cached_key(|id| {
            let manifest = String::from_utf8_lossy(&self.files[&format!("checks/{id}/{MANIFEST}")]);
            manifest::order_in(&manifest).unwrap_or(u32::MAX)
        });
        ids
    }

    /// Loads one kata. It is an error if there is none with this id, or if its settings are wrong.
    pub fn kata(&self, id: &str) -> Result<Kata> {
        if !self.ids().contains(&id) {
            return Err(Error::Usage(format!("there is no kata `{id}`; {}", suggestion(id, self.ids()))));
        }
        let own = self.files.iter().filter(|(path, _)| path.split('/').nth(1) == Some(id));
        let files: Files = own.map(|(path, bytes)| (path.clone(), bytes.clone())).collect();
        require_utf_8(&files)?;
        Ok(Kata { is_shipped: self.is_shipped, ..manifest::load(id, files)? })
    }

    /// Loads every kata, in teaching order. Those that have no place in that order come last.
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
            for id in ids {
                self.kata(id)?;
            }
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

/// Any other file is data that a test may read, and keeps every byte.
fn is_text(path: &str) -> bool {
    let ends_with = |ends: &[&str]| ends.iter().any(|end| path.ends_with(end));
    ends_with(&[".rs", ".toml", ".md"]) || (ends_with(&[".snap", ".json"]) && !path.starts_with("skeleton/"))
}

/// A file's bytes without a byte order mark, and with LF for CRLF. Any other `\r` is the author's, and stays.
pub(super) fn as_written(path: &str, bytes: &[u8]) -> Vec<u8> {
    if !is_text(path) {
        return bytes.to_vec();
    }
    // `require_utf_8` reports such a file when its own kata is loaded.
    let Ok(text) = str::from_utf8(bytes) else { return bytes.to_vec() };
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    // A snapshot is recorded with LF. If its header still has that, each CRLF in it is the program's output.
    let keeps_returns = path.ends_with(".snap") && text.starts_with("---\n");
    if keeps_returns || !text.contains('\r') {
        return text.into();
    }
    text.replace("\r\n", "\n").into_bytes()
}

/// Refuses a text file that is not UTF-8, and names the line.
pub(super) fn require_utf_8(files: &Files) -> Result<()> {
    for (path, bytes) in files.iter().filter(|(path, _)| is_text(path)) {
        if let Err(error) = str::from_utf8(bytes) {
            let line = 1 + bytes[..error.valid_up_to()].iter().filter(|byte| **byte == b'\n').count();
            return Err(Error::Fault(format!("{path}:{line}: this file is not UTF-8; save it as UTF-8")));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_authors_carriage_returns_stay_however_the_file_was_checked_out() {
        for (path, text) in [("a.rs", "// a\rb\nfn main() {}\n"), ("a.snap", "---\n---\n1%\r2%\r\ndone\n")] {
            for saved in [text.to_owned(), text.replace('\n', "\r\n"), format!("\u{feff}{text}")] {
                assert_eq!(as_written(path, saved.as_bytes()), text.as_bytes(), "{saved:?}");
            }
        }
        assert_eq!(as_written("data.csv", b"a\r\n"), b"a\r\n");
        assert_eq!(as_written("skeleton/a/tests/data.json", b"1\r\n"), b"1\r\n");
    }
}
