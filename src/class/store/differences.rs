//! What `kata compare` has found, as `class.json` keeps it.

use crate::calls::Difference;
use crate::course::Kata;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// One difference, and all who have it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ClassDifference {
    #[serde(flatten)]
    pub difference: Difference,
    pub members: Vec<Member>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Member {
    pub student: String,
    /// The digest of the work that was compared.
    pub submission: String,
    pub has_full_marks: bool,
    pub got: String,
}

impl ClassDifference {
    pub fn with_full_marks(&self) -> usize {
        self.members.iter().filter(|member| member.has_full_marks).count()
    }

    /// Each answer with the students who give it, the commonest first.
    pub fn answers(&self) -> Vec<(&str, Vec<&str>)> {
        let mut students: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for member in &self.members {
            students.entry(&member.got).or_default().push(&member.student);
        }
        let mut all = Vec::from_iter(students);
        all.sort_by_key(|(_, students)| Reverse(students.len()));
        all
    }
}

/// Without what has been adopted, and without the students whose work is not `current` any more.
pub(crate) fn listed(
    all: &[ClassDifference],
    kata: &Kata,
    is_current: &dyn Fn(&Member) -> bool,
) -> Vec<ClassDifference> {
    let mut listed = all.to_vec();
    listed.iter_mut().for_each(|it| it.members.retain(is_current));
    listed.retain(|it| !it.members.is_empty() && !it.difference.is_adopted(kata));
    listed
}
