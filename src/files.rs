//! Writes files so that a reader, or a run that is killed, never leaves half of one.

use crate::course::Files;
use crate::error::{AtPath, Result};
use std::io::Write;
use std::path::Path;

/// Leaves a file that already holds these bytes as it is.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let bytes = bytes.as_ref();
    if path.metadata().is_ok_and(|old| old.len() == bytes.len() as u64)
        && std::fs::read(path).is_ok_and(|old| old == bytes)
    {
        return Ok(());
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder).writing(folder)?;
    let create = |path: &Path| std::fs::File::create_new(path);
    let mut file = tempfile::Builder::new().prefix(UNFINISHED).make_in(folder, create).writing(path)?;
    file.write_all(bytes).writing(path)?;
    file.persist(path).map(drop).writing(path)
}

/// Starts the name of a file that is still being written.
pub const UNFINISHED: &str = ".kata-unfinished-";

/// The files of a folder that is built into the binary.
pub fn embedded(folder: &include_dir::Dir) -> Files {
    let own = folder.files().map(|file| (crate::read::slashed(file.path()), file.contents().to_vec()));
    own.chain(folder.dirs().flat_map(embedded)).collect()
}

pub fn write_all(folder: &Path, files: &Files) -> Result<()> {
    files.iter().try_for_each(|(path, bytes)| write(&folder.join(path), bytes))
}

/// The same files give the same bytes. A script, known by its `#!`, may be run once it is unpacked.
pub fn zipped(files: &Files) -> Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let name = Path::new("a zip archive");
    for (path, bytes) in files {
        let mode = if bytes.starts_with(b"#!/") { 0o755 } else { 0o644 };
        zip.start_file(path, zip::write::SimpleFileOptions::DEFAULT.unix_permissions(mode)).writing(name)?;
        zip.write_all(bytes).writing(name)?;
    }
    Ok(zip.finish().writing(name)?.into_inner())
}

/// Returns how many were missing. It never overwrites.
pub fn write_missing(folder: &Path, files: &Files) -> Result<usize> {
    let mut missing = files.clone();
    missing.retain(|path, _| folder.join(path).symlink_metadata().is_err());
    write_all(folder, &missing).map(|()| missing.len())
}
