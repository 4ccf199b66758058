//! Who made each known mistake, and who broke each rule.

use super::highlights::{Blame, Spot, best_spot};
use crate::class::gradebook::row::Row;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    Mistake,
    Rule,
}

/// One mistake or one broken rule, in one part.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Cause {
    part: String,
    kind: Kind,
    message: String,
}

#[derive(Serialize)]
struct Member {
    /// Their place in the page's list of students.
    student: usize,
    spot: Option<Spot>,
}

/// `Finding` in `data.js`.
#[derive(Serialize)]
pub(super) struct Finding {
    #[serde(flatten)]
    cause: Cause,
    members: Vec<Member>,
}

/// Collects the findings of a class.
#[derive(Default)]
pub(super) struct Findings {
    members: BTreeMap<Cause, Vec<Member>>,
}

impl Findings {
    pub(super) fn add(&mut self, student: usize, row: &Row, blames: &[Blame]) {
        let Some(graded) = row.graded() else { return };
        for part in &graded.grade.parts {
            let in_part = || blames.iter().filter(|blame| blame.part.id == part.id);
            if let Some(mistake) = &part.mistake {
                let cause =
                    Cause { part: part.id.clone(), kind: Kind::Mistake, message: mistake.message.clone() };
                self.add_member(cause, Member { student, spot: best_spot(in_part()) });
            }
            for rule in part.failed().filter(|check| check.rule) {
                let of_rule = in_part().filter(|blame| blame.check.is_none_or(|check| check.id == rule.id));
                let cause = Cause { part: part.id.clone(), kind: Kind::Rule, message: rule.title.clone() };
                self.add_member(cause, Member { student, spot: best_spot(of_rule) });
            }
        }
    }

    fn add_member(&mut self, cause: Cause, member: Member) {
        let members = self.members.entry(cause).or_default();
        // Two rules of a part may have one title.
        if members.last().is_none_or(|last| last.student != member.student) {
            members.push(member);
        }
    }

    pub(super) fn commonest_first(self) -> Vec<Finding> {
        let mut all: Vec<Finding> =
            self.members.into_iter().map(|(cause, members)| Finding { cause, members }).collect();
        all.sort_by_key(|finding| Reverse(finding.members.len()));
        all
    }
}
