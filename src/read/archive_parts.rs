//! What the zip reader and the tar reader share: their source, their index and their errors.

use super::limits::ReadError;
use std::io::{self, Read, Seek};

/// A larger temporary file is kept on disk.
const LARGEST_IN_MEMORY: usize = 16 << 20;

/// The bytes of an archive, on disk or in memory.
pub(super) trait Source: Read + Seek + Send {}
impl<T: Read + Seek + Send> Source for T {}

/// A file with no name, which is gone once it is dropped.
pub(super) fn temporary_file() -> tempfile::SpooledTempFile {
    tempfile::spooled_tempfile(LARGEST_IN_MEMORY)
}

/// An error of this machine's, which must not cost the student anything.
pub(super) fn read_fault(name: &str, why: impl std::fmt::Display) -> ReadError {
    ReadError::Fault(format!("can't read {name}: {why}; check the permissions and the free disk space"))
}

/// Tells an error of this machine's from damage in the file.
pub(super) fn unreadable(name: &str, why: &io::Error) -> ReadError {
    // A damaged archive can point before its own start, which the system calls invalid input.
    let is_from_system = why.raw_os_error().is_some() && why.kind() != io::ErrorKind::InvalidInput;
    let is_from_temporary_file =
        matches!(why.kind(), io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied);
    if is_from_system || is_from_temporary_file {
        return read_fault(name, why);
    }
    ReadError::Refused(format!("{name} is damaged ({why}); hand it in again"))
}

pub(super) fn too_many_entries(name: &str, most_entries: usize) -> ReadError {
    ReadError::Refused(format!(
        "{name} is damaged or has more than {most_entries} entries; zip only the files to hand in"
    ))
}

/// The paths in an archive, without any step that leads up or out.
#[derive(Default)]
pub(super) struct Index {
    pub(super) files: Vec<(usize, String)>,
    pub(super) others: Vec<String>,
}

fn safe_path(name: &str) -> String {
    let steps = name.split(['/', '\\']).filter(|step| !matches!(*step, "" | "." | ".."));
    crate::text::joined(steps, "/")
}

impl Index {
    pub(super) fn add_file(&mut self, index: usize, name: &str) {
        let path = safe_path(name);
        if path.is_empty() || name.ends_with(['/', '\\']) {
            self.add_other(name);
        } else {
            self.files.push((index, path));
        }
    }

    pub(super) fn add_other(&mut self, name: &str) {
        let path = safe_path(name);
        if !path.is_empty() {
            self.others.push(path);
        }
    }
}
