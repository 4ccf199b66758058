//! Sets of files, and writing them so that a reader, or a run that is killed, never leaves half of one.

use crate::error::{AtPath, Error, Result};
use crate::text::joined;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use tempfile::NamedTempFile;

/// File contents by a relative path with forward slashes.
pub type Files = BTreeMap<String, Vec<u8>>;

/// The start of the name of a file that is still being written.
pub const UNFINISHED: &str = ".kata-unfinished-";

/// A larger file is a program or a document, and compressing it is not worth the wait.
const LARGEST_COMPRESSED_BYTES: usize = 4 << 20;

/// A relative path with forward slashes, on every system.
pub fn slashed(path: &Path) -> String {
    joined(path.iter().map(|name| name.to_string_lossy()), "/")
}

/// The bytes of a file that the user named, or may have edited.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).reading(path)
}

/// Writes a file in one step, and makes its folder. A file that already holds these bytes is left as it is,
/// and one that is replaced keeps its permissions.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let bytes = bytes.as_ref();
    if already_holds(path, bytes) {
        return Ok(());
    }
    put_in_place(unfinished(path, bytes)?, path)
}

/// [`write`], for a file that can't be made again: its bytes are on the disk before the old ones are let go.
pub(crate) fn write_durably(path: &Path, bytes: &[u8]) -> Result<()> {
    if already_holds(path, bytes) {
        return Ok(());
    }
    let file = unfinished(path, bytes)?;
    file.as_file().sync_all().writing(path)?;
    put_in_place(file, path)
}

/// A new file with these bytes, beside `path`.
fn unfinished(path: &Path, bytes: &[u8]) -> Result<NamedTempFile> {
    let folder = match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    };
    std::fs::create_dir_all(folder).writing(folder)?;
    let create = |path: &Path| std::fs::File::create_new(path);
    let mut file = tempfile::Builder::new().prefix(UNFINISHED).make_in(folder, create).writing(path)?;
    if let Ok(old) = path.metadata()
        && old.permissions() != file.as_file().metadata().writing(path)?.permissions()
    {
        file.as_file().set_permissions(old.permissions()).writing(path)?;
    }
    file.as_file_mut().write_all(bytes).writing(path)?;
    Ok(file)
}

fn put_in_place(file: NamedTempFile, path: &Path) -> Result<()> {
    match file.persist(path) {
        Ok(_) => Ok(()),
        // Windows lets nobody replace a file that a spreadsheet has open.
        Err(failure) => Err(Error::Fault(format!(
            "can't replace {}: {}; if it is open in another program, such as Excel, close it and try again",
            path.display(),
            failure.error
        ))),
    }
}

fn already_holds(path: &Path, bytes: &[u8]) -> bool {
    let has_same_length = path.metadata().is_ok_and(|old| old.len() == bytes.len() as u64);
    has_same_length && std::fs::read(path).is_ok_and(|old| old == bytes)
}

/// Writes each file into the folder.
pub fn write_all(folder: &Path, files: &Files) -> Result<()> {
    for (path, bytes) in files {
        write(&folder.join(path), bytes)?;
    }
    Ok(())
}

/// Writes the files that the folder lacks, and returns how many. It never overwrites.
pub fn write_missing(folder: &Path, files: &Files) -> Result<usize> {
    let mut missing = files.clone();
    missing.retain(|path, _| folder.join(path).symlink_metadata().is_err());
    write_all(folder, &missing)?;
    Ok(missing.len())
}

/// The files of a folder that is built into the binary.
pub fn embedded(folder: &include_dir::Dir) -> Files {
    let mut files = Files::new();
    for file in folder.files() {
        files.insert(slashed(file.path()), file.contents().to_vec());
    }
    for inner in folder.dirs() {
        files.extend(embedded(inner));
    }
    files
}

/// The same files, with `folder/` before each path.
pub(crate) fn under(folder: &str, files: Files) -> Files {
    files.into_iter().map(|(path, bytes)| (format!("{folder}/{path}"), bytes)).collect()
}

/// A zip archive of the files. The same files give the same bytes.
/// A script, known by its `#!`, may be run once it is unpacked.
pub fn zipped(files: &Files) -> Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let name = Path::new("a zip archive");
    for (path, bytes) in files {
        let mode = if bytes.starts_with(b"#!/") { 0o755 } else { 0o644 };
        let mut options = zip::write::SimpleFileOptions::DEFAULT.unix_permissions(mode);
        if bytes.len() > LARGEST_COMPRESSED_BYTES {
            options = options.compression_method(zip::CompressionMethod::Stored);
        }
        zip.start_file(path, options).writing(name)?;
        zip.write_all(bytes).writing(name)?;
    }
    Ok(zip.finish().writing(name)?.into_inner())
}

/// Writes a zip file, but never over a file that kata did not write.
/// An earlier zip of the same kind is replaced. It has one of the `usual_files`.
pub(crate) fn write_zip(path: &Path, files: &Files, usual_files: &[String]) -> Result<()> {
    if path.symlink_metadata().is_ok() && !is_our_zip(path, usual_files) {
        return Err(Error::Usage(format!(
            "{} is there already, and this command did not write it; move it away, or give --out another name",
            path.display()
        )));
    }
    write(path, zipped(files)?)
}

/// Our zips give every file the same made-up date and plain permissions. Other programs store the real ones.
fn is_our_zip(path: &Path, usual_files: &[String]) -> bool {
    let Ok(Ok(mut zip)) = std::fs::File::open(path).map(zip::ZipArchive::new) else { return false };
    let is_of_the_kind = usual_files.iter().any(|name| zip.index_for_name(name).is_some());
    is_of_the_kind
        && (0..zip.len()).all(|index| {
            zip.by_index_raw(index).is_ok_and(|entry| {
                let has_our_mode =
                    entry.unix_mode().is_some_and(|mode| matches!(mode & 0o777, 0o644 | 0o755));
                has_our_mode && entry.last_modified() == Some(zip::DateTime::default())
            })
        })
}

/// The program of this name in one of the folders of `PATH`.
pub(crate) fn on_path(program: &str) -> Option<std::path::PathBuf> {
    let name = format!("{program}{}", std::env::consts::EXE_SUFFIX);
    let folders = Vec::from_iter(std::env::split_paths(&std::env::var_os("PATH")?));
    folders.iter().filter(|it| it.is_absolute()).map(|folder| folder.join(&name)).find(|path| path.is_file())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(unix)]
    #[test]
    fn a_file_that_is_replaced_stays_private() {
        use std::os::unix::fs::PermissionsExt;
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("grades.csv");
        write(&path, "old").unwrap();
        std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o600)).unwrap();
        write(&path, "new").unwrap();
        assert_eq!(std::fs::read(&path).unwrap(), b"new");
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }

    #[test]
    fn a_file_that_cannot_be_replaced_may_be_open_in_a_spreadsheet() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("marks.csv");
        write(&path.join("in-the-way"), "").unwrap();
        assert!(write(&path, "new").unwrap_err().to_string().contains("such as Excel, close it"));
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1, "no half of a file is left");
    }
}
