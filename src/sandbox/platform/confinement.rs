//! What a process is allowed to do.

use super::users::User;
use std::path::PathBuf;

/// What a process is for, which decides how tightly it is confined.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Compiler,
    Program,
    /// A kata's own program, which serves one thread after another and ends when its input does.
    Service,
}

/// All that a process may touch, beside the system's libraries.
pub struct Confinement {
    pub role: Role,
    pub readable: Vec<PathBuf>,
    pub writable: Option<PathBuf>,
    pub memory_bytes: u64,
    /// A backstop, for when the grader's own watch is gone.
    pub cpu_seconds: u64,
    pub user: Option<User>,
}

/// What a program may do beyond its [`Confinement`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Extras {
    /// It may start threads.
    pub threads: bool,
    /// It may make, change and remove files in the confinement's writable folder.
    pub files: bool,
}

impl Extras {
    /// Whether the system itself keeps such a program within its memory. Linux's limit does not count files, and leaves
    /// room for the stacks of threads.
    pub(crate) fn system_limits_memory(self) -> bool {
        cfg!(target_os = "linux") && !self.threads && !self.files
    }
}

/// The most threads that a program may have at one time.
pub(crate) const MOST_THREADS: u64 = 2000;
