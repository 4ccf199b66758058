//! A kata whose skeleton is an ordinary Cargo package, and the settings that only such a kata has.

use crate::files::Files;
use crate::syntax::Sources;

pub(crate) use super::kata::DRIVERS;

pub(crate) const CARGO_TOML: &str = "Cargo.toml";
/// The folder of the student's files.
pub(crate) const SOURCE_FOLDER: &str = "src/";
pub(crate) const TESTS_FOLDER: &str = "tests/";
/// What reports put after the name of a student's file, for the skeleton's copy of it.
pub(crate) const ORIGINAL: &str = " (original)";
pub(crate) const LIBRARY: &str = "src/lib.rs";
pub(crate) const PROGRAM: &str = "src/main.rs";

/// What a package's `Cargo.toml` and its `[package]` say.
#[derive(Clone)]
pub(crate) struct Package {
    /// The name by which tests and drivers know the library.
    pub crate_name: String,
    pub edition: String,
    /// The features that are on.
    pub features: Vec<String>,
    pub allows_threads: bool,
    pub allows_unsafe: bool,
    /// The files and folders that are for hidden checks only, whether these name them or not.
    pub(super) hidden_files: Vec<String>,
    /// The files and folders that students get, even if only hidden checks seem to use them.
    pub(super) given_files: Vec<String>,
}

/// Whether a report's name for a file is that of the kata's own code, and not of a file that was handed in.
pub(crate) fn is_katas_own_file(shown: &str) -> bool {
    shown.starts_with(TESTS_FOLDER) || shown.ends_with(ORIGINAL) || shown == DRIVERS
}

/// The Rust files among a package's files.
pub(crate) fn rust_files(files: &Files) -> Sources {
    let mut sources = Sources::new();
    for (name, bytes) in files.iter().filter(|(name, _)| name.ends_with(".rs")) {
        sources.insert(name.clone(), String::from_utf8_lossy(bytes).into_owned());
    }
    sources
}

/// The files among a package's that its tests may read: all but the code.
pub(crate) fn fixtures(mut files: Files) -> Files {
    files.retain(|name, _| !name.ends_with(".rs"));
    files
}
