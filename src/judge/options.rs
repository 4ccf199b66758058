//! The choices of one grading.

use crate::course::DEFAULT_SEED;

/// What to grade, and how.
#[derive(Clone)]
pub struct Options {
    /// The parts to grade; all, if empty.
    pub only: Vec<String>,
    /// The seed of the generated cases.
    pub seed: u64,
    /// How many parts are judged at a time. Each can hold some megabytes of answers.
    pub workers: usize,
}

impl Default for Options {
    fn default() -> Options {
        Options { only: Vec::new(), seed: DEFAULT_SEED, workers: 3 }
    }
}
