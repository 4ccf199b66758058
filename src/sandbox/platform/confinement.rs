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
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux has a sandbox"))]
pub struct Confinement {
    pub role: Role,
    pub readable: Vec<PathBuf>,
    /// The folder in which it may make, change and remove files.
    pub writable: Option<PathBuf>,
    /// Whether a program may start threads. The compiler always may.
    pub threads: bool,
    pub memory_bytes: u64,
    /// The stack of its first thread.
    pub stack_bytes: u64,
    /// A backstop, for when the grader's own watch is gone.
    pub cpu_seconds: u64,
    pub user: Option<User>,
}

impl Confinement {
    /// Whether it is a program that may write files.
    pub(super) fn has_files(&self) -> bool {
        self.role != Role::Compiler && self.writable.is_some()
    }

    /// Whether the system itself keeps a program within its memory. Linux's limit does not count files, and leaves
    /// room for the stacks of threads.
    pub fn system_limits_memory(&self) -> bool {
        cfg!(target_os = "linux") && !self.threads && !self.has_files()
    }

    /// One with no files of its own, and with limits that no test meets.
    #[cfg(all(test, unix))]
    pub fn for_test(role: Role) -> Confinement {
        Confinement {
            role,
            readable: Vec::new(),
            writable: None,
            threads: false,
            memory_bytes: 1 << 30,
            stack_bytes: MAIN_STACK_BYTES,
            cpu_seconds: 10,
            user: None,
        }
    }
}

/// What Linux usually gives to a program's `main`.
pub const MAIN_STACK_BYTES: u64 = 8 << 20;
/// The most threads that a program may have at one time.
pub const MOST_THREADS: u64 = 2000;
