//! Builds the outside crates that a package depends on, once, and keeps them in the cache.

use super::builder::Builder;
use crate::error::Result;
use crate::files::Files;
use std::ffi::OsString;
use std::path::PathBuf;

/// The built dependencies of one package.
#[derive(Default)]
pub(crate) struct Crates {
    /// The cache entry that holds them. `None` if the package has none.
    pub folder: Option<PathBuf>,
    /// The `--extern` arguments for `[dependencies]`.
    pub normal: Vec<OsString>,
    /// The `--extern` arguments that tests get too, for `[dev-dependencies]`.
    pub for_tests: Vec<OsString>,
}

impl Builder {
    /// `files` are the package's own, with its `Cargo.toml` and `Cargo.lock`.
    pub(crate) fn crates(&self, _files: &Files) -> Result<Crates> {
        Ok(Crates::default())
    }
}
