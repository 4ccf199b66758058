//! The limits of one process.

use std::time::Duration;

/// How much time and memory a process may use.
#[derive(Clone, Copy)]
pub struct Budget {
    /// CPU time between two signs of progress.
    pub step: Duration,
    /// CPU time in all.
    pub total: Duration,
    /// How long it may sleep while the grader waits for it.
    pub blocked: Duration,
    pub memory_bytes: u64,
}

/// Why the grader ended a process.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Overrun {
    Time,
    Blocked,
    Memory,
    Cancelled,
}
