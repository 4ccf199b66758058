//! What a package's code may do that the code of other katas may not.

use crate::files::Files;
use std::sync::Arc;

#[derive(Clone, Default)]
pub(crate) struct Permissions {
    /// Whether it may start threads.
    pub threads: bool,
    /// The files of a fresh folder that each process runs in, and may read and write.
    pub files: Option<Arc<Files>>,
}
