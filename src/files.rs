//! Sets of files, and writing them so that a reader, or a run that is killed, never leaves half of one.

use crate::error::{AtPath, Result};
use crate::text::joined;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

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

/// Writes a file in one step, and makes its folder. A file that already holds these bytes is left as it is.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let bytes = bytes.as_ref();
    if already_holds(path, bytes) {
        return Ok(());
    }
    let folder = match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    };
    std::fs::create_dir_all(folder).writing(folder)?;
    let create = |path: &Path| std::fs::File::create_new(path);
    let mut file = tempfile::Builder::new().prefix(UNFINISHED).make_in(folder, create).writing(path)?;
    file.write_all(bytes).writing(path)?;
    file.persist(path).writing(path)?;
    Ok(())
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
