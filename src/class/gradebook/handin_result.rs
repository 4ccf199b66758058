//! What came of grading one hand-in.

use crate::result::Grade;
use crate::syntax::Sources;
use std::collections::BTreeMap;

/// A grade, or the reason why there is none.
pub enum HandinResult {
    Graded(Box<Graded>),
    /// There is nothing in it to grade.
    Refused(String),
    /// The grader failed, and tries again in the next run.
    Fault(String),
}

impl HandinResult {
    pub fn graded(&self) -> Option<&Graded> {
        match self {
            HandinResult::Graded(graded) => Some(graded),
            HandinResult::Refused(_) | HandinResult::Fault(_) => None,
        }
    }
}

/// A hand-in that got a grade.
pub struct Graded {
    /// With the details of hidden checks.
    pub grade: Grade,
    pub sources: Sources,
    /// The digest of each write-up, by the name of its copy.
    pub write_ups: BTreeMap<String, String>,
    pub passed_over: Vec<String>,
    /// False if an earlier run graded it.
    pub is_new: bool,
}
