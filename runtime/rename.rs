//! A `rename` that moves by copying, where the sandbox refuses a rename between two folders.
//!
//! Landlock's first version (Linux 5.13 to 5.18) refuses every such rename, and `rustc` makes one for each library.
//! This file is a shared library of its own, which those kernels' sandboxed processes load before libc.

use std::ffi::{CStr, OsStr, c_char, c_int};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::{fs, io};

const AT_FDCWD: c_int = -100;

unsafe extern "C" {
    fn renameat(from_folder: c_int, from: *const c_char, to_folder: c_int, to: *const c_char) -> c_int;
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rename(from: *const c_char, to: *const c_char) -> c_int {
    // SAFETY: the caller passes two C strings, as rename(2) requires.
    if unsafe { renameat(AT_FDCWD, from, AT_FDCWD, to) } == 0 {
        return 0;
    }
    if io::Error::last_os_error().kind() != io::ErrorKind::CrossesDevices {
        return -1;
    }
    // SAFETY: as above.
    let [from, to] =
        [from, to].map(|path| Path::new(OsStr::from_bytes(unsafe { CStr::from_ptr(path) }.to_bytes())));
    // The call that failed has set `errno`.
    if move_by_copying(from, to).is_ok() { 0 } else { -1 }
}

fn move_by_copying(from: &Path, to: &Path) -> io::Result<()> {
    let kind = from.symlink_metadata()?.file_type();
    // As in a rename, a folder takes the place of an empty folder only, and a file that of a file.
    if to.symlink_metadata().is_ok() {
        if kind.is_dir() { fs::remove_dir(to)? } else { fs::remove_file(to)? }
    }
    if kind.is_dir() {
        fs::create_dir(to)?;
        for entry in fs::read_dir(from)? {
            let name = entry?.file_name();
            move_by_copying(&from.join(&name), &to.join(&name))?;
        }
        return fs::remove_dir(from);
    }
    if kind.is_symlink() {
        std::os::unix::fs::symlink(fs::read_link(from)?, to)?;
    } else {
        fs::write(to, fs::read(from)?)?;
    }
    fs::remove_file(from)
}
