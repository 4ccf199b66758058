//! Who made each known mistake, who broke each rule, and who fails in the same way as someone else.

use super::highlights::{Blame, Spot, best_spot};
use crate::class::gradebook::row::Row;
use crate::result::{CheckGrade, PartGrade, RemarkKind, Standing};
use crate::text::{counted, digest, joined, printable, shortened};
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;

const LONGEST_MESSAGE: usize = 160;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    Mistake,
    Rule,
    /// The same checks fail with the same answers.
    Failure,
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
            if let Some(message) = way_of_failing(part) {
                let cause = Cause { part: part.id.clone(), kind: Kind::Failure, message };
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
        all.retain(|finding| finding.cause.kind != Kind::Failure || finding.members.len() > 1);
        all.sort_by_key(|finding| Reverse(finding.members.len()));
        all
    }
}

/// The same words for all whose part fails alike, wherever their lines are. `None` for a known mistake, and for code that does not run.
fn way_of_failing(part: &PartGrade) -> Option<String> {
    if part.standing != Standing::Fails || part.mistake.is_some() {
        return None;
    }
    let what_happens = |check: &CheckGrade| {
        let failure = check.failure.as_ref()?;
        let causes = failure.remarks.iter().filter(|remark| remark.kind == RemarkKind::Cause);
        let mut words = vec![format!("\"{}\": {}", check.title, failure.reason)];
        words
            .extend(causes.map(|it| if it.label.is_empty() { it.message.clone() } else { it.label.clone() }));
        words.extend(failure.call.iter().map(|call| format!("{call} gives")));
        words.extend(failure.got.clone().or(failure.dialogue.as_ref().map(|it| it.got.clone())));
        Some(joined(words.iter().flat_map(|text| text.split_whitespace()), " "))
    };
    let all: Vec<String> = part.failed().filter(|check| !check.rule).filter_map(what_happens).collect();
    let first = printable(&shortened(all.first()?, LONGEST_MESSAGE));
    // Two groups may start alike, and the page knows a group by its words.
    Some(format!("fails {}, first {first} [{}]", counted(all.len(), "check"), &digest(&all)[..4]))
}
