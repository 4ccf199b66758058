//! What one process may do beyond the usual: a package's threads and files, and a variant of the code.

use crate::files::Files;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Default)]
pub(crate) struct Permissions {
    /// Whether it may start threads.
    pub threads: bool,
    /// The files of a fresh folder that each process runs in, and may read and write.
    pub files: Option<Arc<Files>>,
    /// The library that it needs to move those files between folders, on some kernels.
    pub rename_library: Option<PathBuf>,
    /// What that folder has for a hidden check: those files, and the ones that only hidden checks use.
    pub files_of_hidden_checks: Option<Arc<Files>>,
    pub variant: Option<ChosenVariant>,
}

impl Permissions {
    pub fn for_hidden_checks(&self) -> Permissions {
        Permissions { files: self.files_of_hidden_checks.clone(), ..self.clone() }
    }
}

/// Which variant of the student's code a program runs, if it was built with several.
#[derive(Clone, Copy)]
pub(crate) struct ChosenVariant {
    pub number: usize,
    /// How many passes of loops one call may make.
    pub most_steps: usize,
}
