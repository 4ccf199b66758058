//! What one student handed in.

use super::items::{self, Item};
use super::people::Person;
use crate::course::Kata;
use crate::read::{self, ReadResult, Submission};

/// One student's files in a class's download.
#[derive(Clone)]
pub struct Handin {
    pub person: Person,
    /// The same for all members of a group.
    pub label: String,
    pub(crate) items: Vec<Item>,
}

impl Handin {
    pub(crate) fn new(person: Person, items: Vec<Item>) -> Handin {
        Handin { label: person.id.clone(), person, items }
    }

    pub fn read(&self, kata: &Kata) -> ReadResult<Submission> {
        read::submission_in(&items::upload_of(&self.label, &self.items)?, kata)
    }
}
