//! What people have entered: manual marks, overrides, comments and extensions.
//!
//! Sheets come and go; `marks.json` keeps all that any of them said. An empty cell never removes a mark.

use crate::class::input::people::{People, Person};
use crate::class::input::sheet::plain;
use crate::course::Kata;
use crate::text::digest;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

const FORMAT: u32 = 1;
/// Where the column `adjust` is kept among the points of the parts. No part can have this id.
pub(super) const ADJUSTMENT: &str = "(adjust)";

/// A column of the marks sheet that people fill in.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Field {
    Part(String),
    Override,
    Comment,
    Extension,
    Submitted,
}

impl Field {
    /// The column `adjust`.
    pub(crate) fn adjustment() -> Field {
        Field::Part(ADJUSTMENT.to_owned())
    }

    pub fn all(kata: &Kata) -> Vec<Field> {
        let manual =
            kata.parts.iter().filter(|part| part.is_manual()).map(|part| Field::Part(part.id.clone()));
        manual.chain([Field::Override, Field::Comment, Field::Extension, Field::Submitted]).collect()
    }

    pub fn header(&self) -> &str {
        match self {
            Field::Part(id) => id,
            Field::Override => "override",
            Field::Comment => "comment",
            Field::Extension => "extension",
            Field::Submitted => "submitted",
        }
    }
}

/// One value that a person entered, and the hand-in that it was for.
#[derive(Clone, Serialize, Deserialize)]
struct Mark {
    field: Field,
    value: String,
    submission: String,
    /// So that an old sheet, handed back again, does not undo a correction.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    replaced: Vec<String>,
}

/// The contents of `marks.json`.
#[derive(Serialize, Deserialize)]
pub struct Marks {
    format: u32,
    students: BTreeMap<String, Vec<Mark>>,
    /// A digest of each doubt that a person has accepted, with its student and its hand-in.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    accepted: BTreeSet<String>,
    /// The rows that have `ok` in this run's sheets.
    #[serde(skip)]
    confirmed: Vec<Confirmation>,
}

/// An `ok` in the column `recheck`.
pub(super) struct Confirmation {
    pub(super) student: String,
    /// The hand-in that it is for. Empty if the sheet does not say.
    pub(super) submission: String,
}

impl Default for Marks {
    fn default() -> Marks {
        Marks { format: FORMAT, students: BTreeMap::new(), accepted: BTreeSet::new(), confirmed: Vec::new() }
    }
}

impl Marks {
    pub(crate) fn is_readable(&self) -> bool {
        self.format == FORMAT
    }

    fn mark(&self, student: &str, field: &Field) -> Option<&Mark> {
        self.students.get(student)?.iter().find(|mark| mark.field == *field)
    }

    pub fn get(&self, student: &str, field: &Field) -> Option<&str> {
        self.mark(student, field).map(|mark| mark.value.as_str()).filter(|value| !value.is_empty())
    }

    /// The stored value of the column with this header.
    pub(crate) fn in_column(&self, student: &str, header: &str) -> Option<&str> {
        let marks = self.students.get(student)?;
        let mark = marks.iter().find(|mark| plain(mark.field.header()) == plain(header))?;
        self.get(student, &mark.field)
    }

    /// Whether the mark was given for another hand-in than this.
    pub fn is_for_other(&self, student: &str, field: &Field, version: &str) -> bool {
        if matches!(field, Field::Comment | Field::Extension) {
            return false;
        }
        let Some(mark) = self.mark(student, field) else { return false };
        !mark.value.is_empty() && mark.submission != version
    }

    pub fn are_for_other(&self, student: &str, version: &str) -> bool {
        self.students
            .get(student)
            .into_iter()
            .flatten()
            .any(|mark| self.is_for_other(student, &mark.field, version))
    }

    pub fn has_override(&self) -> bool {
        self.students.keys().any(|student| self.get(student, &Field::Override).is_some())
    }

    /// Moves marks to a student whose id has changed, and keeps a row for a student who is gone.
    pub fn follow(&mut self, class: &mut People) {
        let present: BTreeSet<&String> = class.all.iter().map(|person| &person.id).collect();
        let absent: Vec<String> = self.students.keys().filter(|id| !present.contains(id)).cloned().collect();
        for old_id in absent {
            let fitting: Vec<&Person> =
                class.all.iter().filter(|person| once_had_id(person, &old_id)).collect();
            let new_id = match fitting[..] {
                [person] if !self.students.contains_key(&person.id) => person.id.clone(),
                _ => {
                    let at = class.add(Person::new(&old_id));
                    class.all[at].id.clone()
                }
            };
            let marks = self.students.remove(&old_id).unwrap_or_default();
            self.students.insert(new_id, marks);
        }
    }

    /// Whether the field once had this value, which a later one replaced.
    pub(super) fn was_replaced(&self, student: &str, field: &Field, value: &str) -> bool {
        self.mark(student, field).is_some_and(|mark| mark.replaced.iter().any(|old| old == value))
    }

    /// Stores a value, and remembers the one that it replaces.
    pub(super) fn set(&mut self, student: String, field: Field, value: String, submission: String) {
        let marks = self.students.entry(student).or_default();
        let mut replaced = Vec::new();
        if let Some(at) = marks.iter().position(|mark| mark.field == field) {
            let old = marks.remove(at);
            replaced = old.replaced;
            replaced.push(old.value);
        }
        marks.push(Mark { field, value, submission, replaced });
        marks.sort_by(|a, b| a.field.cmp(&b.field));
    }

    /// Records that the student's marks hold for the confirmed hand-in.
    pub(super) fn confirm(&mut self, confirmation: Confirmation) {
        if let Some(marks) = self.students.get_mut(&confirmation.student) {
            for mark in marks {
                mark.submission = confirmation.submission.clone();
            }
        }
        self.confirmed.push(confirmation);
    }

    /// Whether a person has accepted this doubt about this hand-in. An `ok` of this run is remembered for later ones.
    pub(crate) fn accepts(&mut self, student: &str, version: &str, doubt: &str) -> bool {
        let key = digest([student, version, doubt]);
        let is_confirmed = self.confirmed.iter().any(|confirmation| {
            let is_for_this = confirmation.submission.is_empty() || confirmation.submission == version;
            confirmation.student == student && is_for_this
        });
        if is_confirmed {
            self.accepted.insert(key.clone());
        }
        self.accepted.contains(&key)
    }

    /// Ties to this hand-in each mark whose sheet did not say which hand-in it is for.
    pub fn settle(&mut self, student: &str, version: &str) {
        let Some(marks) = self.students.get_mut(student) else { return };
        for mark in marks {
            if mark.submission.is_empty() {
                mark.submission = version.to_owned();
            }
        }
    }
}

/// Whether the id is one of the person's keys, or ends in their number on Canvas or Moodle.
fn once_had_id(person: &Person, id: &str) -> bool {
    if person.keys.iter().any(|key| key == id) {
        return true;
    }
    let Some((_, number)) = id.rsplit_once('_') else { return false };
    person.canvas.as_deref() == Some(number) || person.moodle.as_deref() == Some(number)
}
