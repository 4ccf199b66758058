//! The toolchain, the cache and the libraries, which all builds share.

use super::cache::Cache;
use super::earlier_builds::EarlierBuilds;
use super::libraries;
use super::toolchain::Toolchain;
use crate::error::Result;
use crate::sandbox::Cancel;
use crate::sandbox::platform::{self, Linker, User};
use std::path::{Path, PathBuf};

/// Builds programs. Open one, and use it for every kata and submission.
pub struct Builder {
    pub(crate) cache: Cache,
    pub(crate) cancel: Cancel,
    /// Whom student code runs as, if not as the grader's own user.
    pub(crate) user: Option<User>,
    pub(super) toolchain: Toolchain,
    pub(super) linker: Linker,
    /// The cache entry with the runtime and the crates that every probe links.
    pub(super) libraries: PathBuf,
    /// See [`libraries::rename_library`].
    pub(crate) rename_library: Option<PathBuf>,
    pub(super) earlier_builds: EarlierBuilds,
}

impl Builder {
    /// Finds the toolchain. `announce` is called if the libraries must be built first, and what it returns is
    /// dropped when they are.
    pub fn open<Guard>(announce: impl FnOnce() -> Guard) -> Result<Builder> {
        Builder::in_cache(Cache::open()?, announce)
    }

    pub(crate) fn in_cache<Guard>(cache: Cache, announce: impl FnOnce() -> Guard) -> Result<Builder> {
        let user = platform::sandbox_user()?;
        let toolchain = Toolchain::find(&cache)?;
        let linker = platform::linker()?;
        let libraries = libraries::ready(&cache, &toolchain, announce)?;
        let rename_library = libraries::rename_library(&cache, &toolchain)?;
        Ok(Builder {
            cache,
            cancel: Cancel::default(),
            user,
            toolchain,
            linker,
            libraries,
            rename_library,
            earlier_builds: EarlierBuilds::default(),
        })
    }

    /// A name that changes with the toolchain and the libraries.
    pub(crate) fn identity(&self) -> String {
        self.libraries.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The folder of the toolchain's `std`, which a built program loads.
    pub(crate) fn target_libraries(&self) -> &Path {
        &self.toolchain.target_libraries
    }
}
