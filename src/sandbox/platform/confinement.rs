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

/// What a program may start. Each includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum MayStart {
    Nothing,
    Threads,
    /// Those that it can read. They share its confinement and its limits.
    Programs,
}

/// All that a process may touch, beside the system's libraries.
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux has a sandbox"))]
pub struct Confinement {
    pub role: Role,
    pub readable: Vec<PathBuf>,
    /// The folder in which it may make, change and remove files.
    pub writable: Option<PathBuf>,
    /// It is about a program. The compiler may start threads, and the linker.
    pub may_start: MayStart,
    pub memory_bytes: u64,
    /// A backstop, for when the grader's own watch is gone.
    pub cpu_seconds: u64,
    pub user: Option<User>,
}

impl Confinement {
    /// Whether it is a program that may write files.
    pub(super) fn has_files(&self) -> bool {
        self.role != Role::Compiler && self.writable.is_some()
    }

    pub(super) fn has_threads(&self) -> bool {
        self.may_start >= MayStart::Threads
    }

    /// Whether the system itself keeps a program within its memory. Linux's limit does not count files, and leaves
    /// room for the stacks of threads.
    pub fn system_limits_memory(&self) -> bool {
        cfg!(target_os = "linux") && !self.has_threads() && !self.has_files()
    }

    /// One with no files of its own, and with limits that no test meets.
    #[cfg(all(test, unix))]
    pub fn for_test(role: Role) -> Confinement {
        Confinement {
            role,
            readable: Vec::new(),
            writable: None,
            may_start: MayStart::Nothing,
            memory_bytes: 1 << 30,
            cpu_seconds: 10,
            user: None,
        }
    }
}

/// The most threads that a program may have at one time.
pub const MOST_THREADS: u64 = 2000;
/// The most programs that a test may have running at one time.
pub const MOST_PROGRAMS: usize = 64;
