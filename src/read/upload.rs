//! What was handed in, as a list of files: from a folder, a zip or a single file.

use super::{Archive, slashed};
use crate::error::{AtPath, Error, Result};
use sha2::{Digest, Sha256};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub const MOST_ENTRIES: usize = 20_000;
pub const LARGEST_ARCHIVE: u64 = 256 << 20;
/// An archive inside a folder or another archive is read into memory.
pub const LARGEST_INNER_ARCHIVE: u64 = 32 << 20;

#[derive(Clone)]
pub struct Upload {
    /// What to call it in an error.
    pub label: String,
    pub entries: Vec<Entry>,
    pub notes: Vec<String>,
    pub home: Option<PathBuf>,
}

#[derive(Clone)]
pub struct Entry {
    pub path: String,
    origin: Origin,
}

#[derive(Clone)]
enum Origin {
    Disk(PathBuf),
    Zipped(Arc<Archive>, usize),
}

/// What tools and systems leave beside a student's files.
pub fn is_litter(name: &str) -> bool {
    name.starts_with(['.', '~']) || matches!(name, "target" | "__MACOSX" | "Thumbs.db" | "desktop.ini")
}

impl Upload {
    pub fn of(label: &str, mut entries: Vec<Entry>) -> Upload {
        entries.retain(|entry| !entry.path.split('/').any(is_litter));
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        Upload { label: label.to_owned(), entries, notes: Vec::new(), home: None }
    }

    /// For work that is being edited: checks of one path then share the compiler's cache.
    pub fn open_for_editing(path: &Path) -> Result<Upload> {
        Ok(Upload { home: dunce::canonicalize(path).ok(), ..Upload::open(path)? })
    }

    pub fn open(path: &Path) -> Result<Upload> {
        let (label, found) = (path.display().to_string(), path.metadata().reading(path)?);
        let single =
            Entry::on_disk(path.file_name().unwrap_or_default().to_string_lossy().into_owned(), path);
        match () {
            () if found.is_dir() => Upload::of_folder(&label, path),
            () if !found.is_file() => Err("it is neither a file nor a folder").reading(path),
            () if !single.is_zip() => {
                Ok(Upload { label, entries: vec![single], notes: Vec::new(), home: None })
            }
            () if found.len() > LARGEST_ARCHIVE => Err(single.too_large(LARGEST_ARCHIVE)),
            () => Ok(Upload::of(&label, Entry::all_in(&Archive::open(path, MOST_ENTRIES)?))),
        }
    }

    pub fn of_folder(label: &str, folder: &Path) -> Result<Upload> {
        let root = dunce::canonicalize(folder).reading(folder)?;
        let walk = walkdir::WalkDir::new(&root).min_depth(1).sort_by_file_name().into_iter();
        let (mut entries, mut notes) = (Vec::new(), Vec::new());
        for (count, found) in
            walk.filter_entry(|found| !is_litter(&found.file_name().to_string_lossy())).enumerate()
        {
            if count == MOST_ENTRIES {
                return Err(Error::Usage(format!(
                    "{label} has more than {MOST_ENTRIES} files; give the folder of just the work"
                )));
            }
            let found = found.reading(folder)?;
            let path = slashed(found.path().strip_prefix(&root).unwrap_or(found.path()));
            let real = if found.path_is_symlink() {
                dunce::canonicalize(found.path()).unwrap_or_default()
            } else {
                found.into_path()
            };
            if !real.starts_with(&root) {
                notes.push(format!(
                    "{path} is a link that leads outside the submission, and was not followed."
                ));
            } else if real.is_file() {
                entries.push(Entry::on_disk(path, &real));
            }
        }
        Ok(Upload { notes, ..Upload::of(label, entries) })
    }
}

impl Entry {
    pub fn on_disk(path: String, file: &Path) -> Entry {
        Entry { path, origin: Origin::Disk(file.to_owned()) }
    }

    pub fn all_in(archive: &Arc<Archive>) -> Vec<Entry> {
        let entry = |(index, path): &(usize, String)| Entry {
            path: path.clone(),
            origin: Origin::Zipped(archive.clone(), *index),
        };
        archive.files.iter().map(entry).collect()
    }

    pub fn renamed(&self, path: &str) -> Entry {
        Entry { path: path.to_owned(), origin: self.origin.clone() }
    }

    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    pub fn folder(&self) -> &str {
        &self.path[..self.path.len() - self.name().len()]
    }

    pub fn is_zip(&self) -> bool {
        self.path.to_lowercase().ends_with(".zip")
    }

    /// The files in this zip, under the paths that they have in it.
    pub fn unzipped(&self) -> Result<Vec<Entry>> {
        let archive = match &self.origin {
            Origin::Disk(file) if file.metadata().is_ok_and(|found| found.len() > LARGEST_ARCHIVE) => {
                return Err(self.too_large(LARGEST_ARCHIVE));
            }
            Origin::Disk(file) => Archive::open(file, MOST_ENTRIES)?,
            Origin::Zipped(..) => {
                Archive::from_bytes(self.bytes(LARGEST_INNER_ARCHIVE)?, &self.path, MOST_ENTRIES)?
            }
        };
        Ok(Upload::of("", Entry::all_in(&archive)).entries)
    }

    fn too_large(&self, limit: u64) -> Error {
        let limit =
            if limit < 1 << 20 { format!("{} KiB", limit >> 10) } else { format!("{} MiB", limit >> 20) };
        Error::Usage(format!(
            "{} is larger than the limit of {limit}; take out what is not part of the work",
            self.path
        ))
    }

    /// Sizes that an archive states are not trusted: the bytes are counted as they come.
    pub fn copy_to(&self, limit: u64, out: &mut dyn io::Write) -> Result<()> {
        let mut copy = |file: &mut dyn Read| io::copy(&mut file.take(limit + 1), out);
        let copied = match &self.origin {
            Origin::Disk(file) => std::fs::File::open(file).and_then(|mut file| copy(&mut file)),
            Origin::Zipped(archive, index) => archive.with_file(*index, copy),
        };
        let copied = copied.map_err(|why| {
            Error::Usage(format!("can't read {} ({why}); hand it in again, with no password", self.path))
        })?;
        if copied > limit { Err(self.too_large(limit)) } else { Ok(()) }
    }

    pub fn bytes(&self, limit: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.copy_to(limit, &mut bytes).map(|()| bytes)
    }

    pub fn digest(&self, limit: u64) -> Result<String> {
        struct Hashing(Sha256);
        impl io::Write for Hashing {
            fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
                self.0.update(bytes);
                Ok(bytes.len())
            }
            fn flush(&mut self) -> io::Result<()> {
                Ok(())
            }
        }
        let mut hashing = Hashing(Sha256::new());
        self.copy_to(limit, &mut hashing)?;
        Ok(crate::text::digest([hashing.0.finalize()]))
    }
}
