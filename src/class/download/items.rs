//! The files and folders of a class's download, whether it is on disk or in an archive.

use crate::course::Kata;
use crate::error::{AtPath, Error, Result};
use crate::read::{self, Archive, Entry, ReadError, ReadResult, Upload, archive_stem, is_litter};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MOST_ENTRIES: usize = 500_000;
const LARGEST_TEXT: u64 = 16 << 20;

/// A file or a folder at the top of the download.
#[derive(Clone)]
pub(crate) struct Item {
    pub(crate) name: String,
    pub(crate) content: Content,
}

#[derive(Clone)]
pub(crate) enum Content {
    File(Entry),
    Folder(PathBuf),
    PackedFolder(PackedFolder),
    Link,
}

/// A folder in an archive. Paths start inside it.
#[derive(Clone, Default)]
pub(crate) struct PackedFolder {
    pub(crate) files: Vec<Entry>,
    /// Its folders and links, so that a student whose folder is empty still gets a row.
    others: Vec<String>,
}

/// The items of the download at `path`, but for the folder `except`.
pub(crate) fn at(path: &Path, except: Option<&Path>) -> Result<Vec<Item>> {
    let found = path.metadata().reading(path)?;
    if found.is_dir() {
        return on_disk(&dunce::canonicalize(path).reading(path)?, except);
    }
    if found.is_file() && archive_stem(&path.file_name().unwrap_or_default().to_string_lossy()).is_some() {
        return Ok(PackedFolder::of(&Archive::open(path, MOST_ENTRIES)?).items());
    }
    Err(Error::Usage(format!("{} is neither a folder nor a zip; give the class's download", path.display())))
}

fn on_disk(folder: &Path, except: Option<&Path>) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    for found in std::fs::read_dir(folder).reading(folder)? {
        let found = found.reading(folder)?;
        let path = found.path();
        if except == Some(&path) {
            continue;
        }
        let name = found.file_name().to_string_lossy().into_owned();
        let kind = found.file_type().reading(&path)?;
        let content = if kind.is_dir() {
            Content::Folder(path)
        } else if kind.is_file() {
            Content::File(Entry::on_disk(name.clone(), &path))
        } else {
            Content::Link
        };
        items.push(Item { name, content });
    }
    items.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(items)
}

impl PackedFolder {
    pub(crate) fn with(files: Vec<Entry>) -> PackedFolder {
        PackedFolder { files, others: Vec::new() }
    }

    fn of(archive: &Arc<Archive>) -> PackedFolder {
        PackedFolder { files: Entry::all_in(archive), others: archive.others.clone() }
    }

    fn items(&self) -> Vec<Item> {
        let mut items = Vec::new();
        let mut folders = BTreeMap::<&str, PackedFolder>::new();
        for entry in &self.files {
            match entry.path.split_once('/') {
                Some((folder, inside)) => {
                    folders.entry(folder).or_default().files.push(entry.renamed(inside))
                }
                None => items.push(Item { name: entry.path.clone(), content: Content::File(entry.clone()) }),
            }
        }
        for path in &self.others {
            let (name, inside) = path.split_once('/').unwrap_or((path, ""));
            let folder = folders.entry(name).or_default();
            if !inside.is_empty() {
                folder.others.push(inside.to_owned());
            }
        }
        for (name, folder) in folders {
            items.push(Item { name: name.to_owned(), content: Content::PackedFolder(folder) });
        }
        items.sort_by(|a, b| a.name.cmp(&b.name));
        items
    }
}

impl Item {
    pub(crate) fn is_folder(&self) -> bool {
        matches!(self.content, Content::Folder(_) | Content::PackedFolder(_))
    }

    pub(crate) fn has_extension(&self, extensions: &[&str]) -> bool {
        !self.is_folder() && extensions.iter().any(|extension| self.name.to_lowercase().ends_with(extension))
    }

    /// Whether it could be or hold code. Goes by the name and the kind alone.
    pub(crate) fn may_hold_code(&self) -> bool {
        self.is_folder() || self.has_extension(&[".rs", ".rs.txt"]) || archive_stem(&self.name).is_some()
    }

    /// Whether it holds work for the kata, by a look inside. What this machine fails to read may hold anything.
    pub(crate) fn may_hold_work(&self, kata: &Kata) -> bool {
        let upload = upload_of(&self.name, std::slice::from_ref(self));
        let is_named_file = |entry: &Entry| kata.has_student_file_named(entry.name());
        match upload {
            Ok(upload) if upload.entries.iter().any(is_named_file) => true,
            Ok(upload) => !matches!(read::submission_in(&upload, kata), Err(ReadError::Refused(_))),
            Err(error) => !matches!(error, ReadError::Refused(_)),
        }
    }

    /// The name without its extension. `.tar.gz` and `.rs.txt` each count as one.
    pub(crate) fn stem(&self) -> &str {
        if self.is_folder() {
            return &self.name;
        }
        if let Some(stem) = archive_stem(&self.name) {
            return stem;
        }
        let extensions = if self.has_extension(&[".rs.txt"]) { 2 } else { 1 };
        self.name.rsplitn(extensions + 1, '.').last().unwrap_or_default()
    }

    pub(crate) fn renamed(&self, name: &str) -> Item {
        Item { name: name.to_owned(), content: self.content.clone() }
    }

    /// The item itself, or what is at the top of it if it is a folder.
    pub(crate) fn files(&self) -> Vec<Item> {
        if self.is_folder() { self.children(None).unwrap_or_default() } else { vec![self.clone()] }
    }

    /// `None` unless it is a file of a size that people type.
    pub(super) fn text(&self) -> Option<String> {
        let Content::File(entry) = &self.content else { return None };
        Some(read::decode(&entry.bytes(LARGEST_TEXT).ok()?).text)
    }

    /// What a folder or an archive holds. A damaged archive holds nothing here, and is reported in its own row.
    pub(crate) fn children(&self, except: Option<&Path>) -> Result<Vec<Item>> {
        match &self.content {
            Content::Folder(folder) => on_disk(folder, except),
            Content::PackedFolder(folder) => Ok(folder.items()),
            Content::File(entry) if entry.is_archive() => match entry.open_archive(MOST_ENTRIES) {
                Ok(archive) => Ok(PackedFolder::of(&archive).items()),
                Err(ReadError::Refused(_)) => Ok(Vec::new()),
                Err(fault) => Err(fault.into()),
            },
            Content::File(_) | Content::Link => Ok(Vec::new()),
        }
    }
}

/// One student's items as one upload.
pub(crate) fn upload_of(label: &str, items: &[Item]) -> ReadResult<Upload> {
    let mut entries = Vec::new();
    let mut notes = Vec::new();
    for item in items {
        match &item.content {
            Content::File(entry) if entry.is_archive() && items.len() == 1 => {
                entries.extend(entry.unzipped()?)
            }
            // The name is the student's, so it must not pass for litter.
            Content::File(entry) if is_litter(&item.name) && item.may_hold_code() => {
                entries.push(entry.renamed(item.name.trim_start_matches(['.', '~'])));
            }
            Content::File(entry) => entries.push(entry.renamed(&item.name)),
            Content::PackedFolder(folder) => entries.extend(folder.files.iter().cloned()),
            Content::Folder(folder) => {
                let upload = Upload::of_folder(label, folder)?;
                entries.extend(upload.entries);
                notes.extend(upload.notes);
            }
            Content::Link => notes.push(format!("{} is a link, and was not followed.", item.name)),
        }
    }
    Ok(Upload { notes, ..Upload::of(label, entries) })
}
