//! What was handed in, as a list of files: from a folder, an archive or a single file.

use super::archive::{Archive, archive_stem, read_fault, temporary_file, too_many_entries};
use super::refusal::{ReadError, ReadResult};
use crate::error::{AtPath, Result};
use crate::files::slashed;
use sha2::{Digest, Sha256};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The most files in an upload, not counting litter, such as `target/`.
const MOST_ENTRIES: usize = 20_000;
/// The most entries in an archive. Litter is included, since an archive's whole index is read.
const MOST_ARCHIVE_ENTRIES: usize = 200_000;
const LARGEST_ARCHIVE: u64 = 256 << 20;

/// The files that were handed in, before it is known which of them are the work.
#[derive(Clone)]
pub struct Upload {
    /// What to call it in an error.
    pub(crate) label: String,
    pub(crate) entries: Vec<Entry>,
    pub(crate) notes: Vec<String>,
    pub(crate) home: Option<PathBuf>,
}

/// A file of an upload: on disk, in an archive, or in a commit.
#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) path: String,
    origin: Origin,
}

#[derive(Clone)]
enum Origin {
    Disk(PathBuf),
    Zipped(Arc<Archive>, usize),
    Made(Arc<dyn Fn(u64) -> ReadResult<Vec<u8>> + Send + Sync>),
}

/// What [`Entry::digest`] gives for a file with these bytes.
pub(crate) fn file_digest(bytes: &[u8]) -> String {
    crate::text::digest([Sha256::digest(bytes)])
}

/// Whether the name is one that tools and systems leave beside a student's files.
pub(crate) fn is_litter(name: &str) -> bool {
    name.starts_with(['.', '~']) || matches!(name, "target" | "__MACOSX" | "Thumbs.db" | "desktop.ini")
}

/// The same for a path. A folder `target` inside `src/` is a module.
pub(crate) fn is_in_litter(path: &str) -> bool {
    let mut is_in_src = false;
    for name in path.split('/') {
        if is_litter(name) && !(is_in_src && name == "target") {
            return true;
        }
        is_in_src |= name == "src";
    }
    false
}

fn is_listed(path: &str) -> bool {
    !is_in_litter(path) || super::handout::leads_to_a_kata(path)
}

impl Upload {
    pub(crate) fn of(label: &str, mut entries: Vec<Entry>) -> Upload {
        entries.retain(|entry| is_listed(&entry.path));
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        Upload { label: label.to_owned(), entries, notes: Vec::new(), home: None }
    }

    /// Opens work that is being edited: checks of one path then share the compiler's cache.
    pub(crate) fn open_for_editing(path: &Path) -> Result<Upload> {
        Ok(Upload { home: dunce::canonicalize(path).ok(), ..Upload::open(path)? })
    }

    /// Lists the files in a folder, a zip or a tar archive, or takes a single file.
    pub fn open(path: &Path) -> Result<Upload> {
        let label = path.display().to_string();
        let metadata = path.metadata().reading(path)?;
        if metadata.is_dir() {
            return Ok(Upload::of_folder(&label, path)?);
        }
        if !metadata.is_file() {
            return Err("it is neither a file nor a folder").reading(path);
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let file = Entry::on_disk(name, path);
        let entries = if file.is_archive() { file.unzipped()? } else { vec![file] };
        Ok(Upload { label, entries, notes: Vec::new(), home: None })
    }

    pub(crate) fn of_folder(label: &str, folder: &Path) -> ReadResult<Upload> {
        let root = dunce::canonicalize(folder).map_err(|why| read_fault(label, why))?;
        let walk = walkdir::WalkDir::new(&root).min_depth(1).sort_by_file_name().into_iter();
        let mut entries = Vec::new();
        let mut notes = Vec::new();
        let is_wanted = |found: &walkdir::DirEntry| {
            is_listed(&slashed(found.path().strip_prefix(&root).unwrap_or(found.path())))
        };
        for (count, found) in walk.filter_entry(is_wanted).enumerate() {
            if count == MOST_ENTRIES {
                return Err(ReadError::Refused(format!(
                    "{label} has more than {MOST_ENTRIES} files; give a folder that has only the work"
                )));
            }
            let found = found.map_err(|why| read_fault(label, why))?;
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
    pub(crate) fn on_disk(path: String, file: &Path) -> Entry {
        Entry { path, origin: Origin::Disk(file.to_owned()) }
    }

    /// A file whose bytes `make` gives when they are needed. It is told how many are enough.
    pub(crate) fn made(
        path: String,
        make: impl Fn(u64) -> ReadResult<Vec<u8>> + Send + Sync + 'static,
    ) -> Entry {
        Entry { path, origin: Origin::Made(Arc::new(make)) }
    }

    pub(crate) fn all_in(archive: &Arc<Archive>) -> Vec<Entry> {
        let entry = |(index, path): &(usize, String)| Entry {
            path: path.clone(),
            origin: Origin::Zipped(archive.clone(), *index),
        };
        archive.files.iter().map(entry).collect()
    }

    pub(crate) fn renamed(&self, path: &str) -> Entry {
        Entry { path: path.to_owned(), origin: self.origin.clone() }
    }

    pub(crate) fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    pub(crate) fn folder(&self) -> &str {
        &self.path[..self.path.len() - self.name().len()]
    }

    pub(crate) fn is_archive(&self) -> bool {
        archive_stem(self.name()).is_some()
    }

    /// How many folders it is in.
    pub(super) fn depth(&self) -> usize {
        self.path.matches('/').count()
    }

    /// The files in this archive, under the paths that they have in it, and without litter.
    pub(crate) fn unzipped(&self) -> ReadResult<Vec<Entry>> {
        let archive = self.open_archive(MOST_ARCHIVE_ENTRIES)?;
        let entries = Upload::of("", Entry::all_in(&archive)).entries;
        if entries.len() > MOST_ENTRIES {
            return Err(too_many_entries(&self.path, MOST_ENTRIES));
        }
        Ok(entries)
    }

    pub(crate) fn open_archive(&self, most_entries: usize) -> ReadResult<Arc<Archive>> {
        let failed = |why: io::Error| read_fault(&self.path, why);
        if let Origin::Disk(path) = &self.origin {
            let file = std::fs::File::open(path).map_err(failed)?;
            if file.metadata().map_err(failed)?.len() > LARGEST_ARCHIVE {
                return Err(self.too_large(LARGEST_ARCHIVE));
            }
            return Archive::new(Box::new(file), &self.path, most_entries);
        }
        let mut copy = temporary_file();
        self.copy_to(LARGEST_ARCHIVE, &mut copy)?;
        copy.rewind().map_err(failed)?;
        Archive::new(Box::new(copy), &self.path, most_entries)
    }

    fn too_large(&self, limit: u64) -> ReadError {
        let limit =
            if limit < 1 << 20 { format!("{} KiB", limit >> 10) } else { format!("{} MiB", limit >> 20) };
        ReadError::Refused(format!(
            "{} is larger than the limit of {limit}; remove what is not part of the work",
            self.path
        ))
    }

    /// Copies the file, unless it has more than `limit` bytes.
    /// Sizes that an archive states are not trusted: the bytes are counted as they come.
    pub(crate) fn copy_to(&self, limit: u64, out: &mut dyn io::Write) -> ReadResult<()> {
        let mut copy = |file: &mut dyn Read| io::copy(&mut file.take(limit + 1), out);
        let copied = match &self.origin {
            Origin::Disk(file) => std::fs::File::open(file)
                .and_then(|mut file| copy(&mut file))
                .map_err(|why| read_fault(&self.path, why))?,
            Origin::Zipped(archive, index) => archive.with_file(*index, &self.path, copy)?,
            Origin::Made(make) => {
                copy(&mut &make(limit + 1)?[..]).map_err(|why| read_fault(&self.path, why))?
            }
        };
        if copied > limit { Err(self.too_large(limit)) } else { Ok(()) }
    }

    pub(crate) fn bytes(&self, limit: u64) -> ReadResult<Vec<u8>> {
        let mut bytes = Vec::new();
        self.copy_to(limit, &mut bytes)?;
        Ok(bytes)
    }

    pub(crate) fn digest(&self, limit: u64) -> ReadResult<String> {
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
