//! What one student handed in, and what came of grading it.

use super::items::{self, Item};
use crate::class::people::person::Person;
use crate::course::Kata;
use crate::error::Error;
use crate::read::{self, ReadDoubt, ReadError, ReadResult, Submission};
use crate::result::Grade;
use crate::syntax::Sources;
use crate::text::digest;
use std::collections::BTreeMap;

/// One student's files in a class's download.
#[derive(Clone)]
pub struct Handin {
    pub person: Person,
    /// The same for all members of a group.
    pub label: String,
    pub(crate) items: Vec<Item>,
    /// False if a platform says when it came, so that no history does.
    pub(crate) may_be_repository: bool,
}

impl Handin {
    pub(crate) fn new(person: Person, items: Vec<Item>) -> Handin {
        Handin { label: person.id.clone(), person, items, may_be_repository: false }
    }

    pub fn read(&self, kata: &Kata) -> ReadResult<Submission> {
        read::submission_in(&items::upload_of(&self.label, &self.items)?, kata)
    }
}

/// Stands for the hand-in of a student who has no work to grade.
pub(crate) const NO_WORK: &str = "v0";

/// By the student's id.
pub type HandinResults = BTreeMap<String, HandinResult>;

/// A grade, or the reason why there is none.
pub enum HandinResult {
    Graded(Box<Graded>),
    /// There is nothing in it to grade.
    Refused(String),
    /// The grader failed, and tries again in the next run.
    Fault(String),
}

impl From<ReadError> for HandinResult {
    fn from(error: ReadError) -> HandinResult {
        match error {
            ReadError::Refused(why) => HandinResult::Refused(why),
            ReadError::Fault(why) => HandinResult::Fault(why),
        }
    }
}

/// Any failure outside the read stage is the grader's.
impl From<Error> for HandinResult {
    fn from(error: Error) -> HandinResult {
        HandinResult::Fault(error.to_string())
    }
}

impl HandinResult {
    /// Names the hand-in in the marks sheet. It starts with a letter, or a spreadsheet might take it for a number.
    pub fn version(result: Option<&HandinResult>) -> String {
        match result {
            Some(HandinResult::Graded(graded)) => format!("v{}", &digest([&graded.grade.submission])[..10]),
            // Marks that are given now will be for the hand-in that a later run grades.
            Some(HandinResult::Fault(_)) => String::new(),
            Some(HandinResult::Refused(_)) | None => NO_WORK.to_owned(),
        }
    }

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
    pub write_up_problems: Vec<String>,
    pub doubts: Vec<ReadDoubt>,
    /// False if an earlier run graded it.
    pub is_new: bool,
}
