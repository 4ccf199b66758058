//! Writes a zip file, but never over a file that kata did not write.

use crate::error::{Error, Result};
use crate::files::{self, Files};
use std::fs::File;
use std::path::Path;

/// An earlier zip of the same kind is replaced. It has one of the `usual_files`.
pub(super) fn write(path: &Path, files: &Files, usual_files: &[String]) -> Result<()> {
    if path.symlink_metadata().is_ok() && !is_ours(path, usual_files) {
        return Err(Error::Usage(format!(
            "{} is there already, and this command did not write it; move it away, or give --out another name",
            path.display()
        )));
    }
    files::write(path, files::zipped(files)?)
}

/// Our zips give every file the same made-up date and plain permissions. Other programs store the real ones.
fn is_ours(path: &Path, usual_files: &[String]) -> bool {
    let Ok(Ok(mut zip)) = File::open(path).map(zip::ZipArchive::new) else { return false };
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
