//! What people have entered: marks, adjustments, overrides, comments and extensions.
//!
//! Sheets come and go; `class.json` keeps all that any of them said. An empty cell never removes a mark.

use super::current_work::{AutomaticScores, ScoreUnder};
use super::field::Field;
use super::line_comments::{EnteredComment, StoredComments};
use crate::class::people::concern::Doubt;
use crate::class::people::late::Extension;
use crate::class::people::person::{People, Person};
use crate::class::sheet::moment::Moment;
use crate::class::sheet::plain;
use crate::text::digest;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// One value that a person entered, and the hand-in that it was for.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub(crate) field: Field,
    pub(crate) value: String,
    pub(super) submission: String,
    /// `None` if it replaces no score, or until the hand-in has been graded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) under: Option<ScoreUnder>,
    /// So that an old sheet, handed back again, does not undo a correction.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) replaced: Vec<String>,
}

impl Mark {
    fn is_possible(&self) -> bool {
        if self.value.is_empty() {
            return true;
        }
        let points = self.value.parse::<f64>().ok().filter(|points| points.is_finite());
        match &self.field {
            field if *field == Field::adjustment() => points.is_some(),
            Field::Override if self.value == "EX" => true,
            Field::Part(_) | Field::Override => points.is_some_and(|points| points >= 0.0),
            Field::Extension => Extension::parse(&self.value).is_ok(),
            Field::Submitted => Moment::parse(&self.value).is_ok(),
            Field::Comment => true,
        }
    }
}

/// All that people have entered for a class.
#[derive(Default, Serialize, Deserialize)]
pub struct Marks {
    pub(crate) students: BTreeMap<String, Vec<Mark>>,
    /// The comments on lines of code, by student.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) comments: BTreeMap<String, StoredComments>,
    /// The grader's scores in the last run, by student. They are what a marker has seen.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) automatic: BTreeMap<String, AutomaticScores>,
    /// A digest of each file that was given with `--marks`.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) files_read: BTreeSet<String>,
    /// The number of the last save that was taken in, for each history of the page's.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) saves_taken: BTreeMap<String, u64>,
    /// The latest `ok` that the page gave, by student.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    page_oks: BTreeMap<String, PageOk>,
    /// A digest of each sheet's row whose `ok` was used. An `ok` says nothing of what changes after it.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) confirmed_rows: BTreeSet<String>,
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
    pub(super) from: OkFrom,
}

pub(super) enum OkFrom {
    /// `row` is a digest of the sheet's row.
    Sheet {
        row: String,
    },
    Page {
        history: String,
    },
}

/// What an `ok` from the page has changed, so that Undo in that page can take it back.
#[derive(Serialize, Deserialize)]
struct PageOk {
    history: String,
    marks_before: Vec<Mark>,
    /// What it has added to [`Marks::accepted`].
    doubts: Vec<String>,
}

impl Marks {
    /// Describes the first mark that no run could have stored. Someone has then edited the stored file.
    pub(crate) fn damage(&self) -> Option<String> {
        for (student, marks) in &self.students {
            if let Some(mark) = marks.iter().find(|mark| !mark.is_possible()) {
                return Some(format!("{student}'s {} is `{}`", mark.field.column(), mark.value));
            }
        }
        None
    }

    /// Each hand-in that a run has graded.
    pub(super) fn known_handins(&self) -> BTreeSet<&str> {
        let mut known = BTreeSet::new();
        for scores in self.automatic.values() {
            known.insert(scores.submission.as_str());
            known.extend(scores.earlier_submissions.iter().map(String::as_str));
        }
        known
    }

    fn mark(&self, student: &str, field: &Field) -> Option<&Mark> {
        self.students.get(student)?.iter().find(|mark| mark.field == *field)
    }

    pub fn get(&self, student: &str, field: &Field) -> Option<&str> {
        self.mark(student, field).map(|mark| mark.value.as_str()).filter(|value| !value.is_empty())
    }

    pub(crate) fn points(&self, student: &str, field: &Field) -> Option<f64> {
        self.get(student, field)?.parse().ok()
    }

    /// The stored value of the column with this header.
    pub(crate) fn in_column(&self, student: &str, header: &str) -> Option<&str> {
        let marks = self.students.get(student)?;
        let mark = marks.iter().find(|mark| plain(&mark.field.column()) == plain(header))?;
        self.get(student, &mark.field)
    }

    /// Whether the mark was given for another hand-in than this. An empty `version` is one that is not known.
    pub fn is_for_other(&self, student: &str, field: &Field, version: &str) -> bool {
        if version.is_empty() || matches!(field, Field::Comment | Field::Extension) {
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

    /// Moves marks to a student whose id has changed, or from a team to its members. It keeps a row for a student who is gone.
    pub fn follow(&mut self, class: &mut People) {
        let present: BTreeSet<&String> = class.all.iter().map(|person| &person.id).collect();
        let absent: Vec<String> = self.students.keys().filter(|id| !present.contains(id)).cloned().collect();
        for old_id in absent {
            let fitting: Vec<&Person> =
                class.all.iter().filter(|person| once_had_id(person, &old_id)).collect();
            let is_member = |person: &&Person| person.former_id.as_ref() == Some(&old_id);
            let members: Vec<&Person> = class.all.iter().filter(is_member).collect();
            let heirs = if members.is_empty() && fitting.len() == 1 { fitting } else { members };
            let mut new_ids: Vec<String> = heirs.iter().map(|person| person.id.clone()).collect();
            new_ids.retain(|id| !self.students.contains_key(id));
            if new_ids.is_empty() {
                let at = class.add(Person::new(&old_id));
                new_ids.push(class.all[at].id.clone());
            }
            let marks = self.students.remove(&old_id).unwrap_or_default();
            let comments = self.comments.remove(&old_id);
            for new_id in new_ids {
                self.comments.extend(comments.clone().map(|comments| (new_id.clone(), comments)));
                self.students.insert(new_id, marks.clone());
            }
        }
    }

    /// Whether the value is what the grader gave this part in the last run.
    pub(super) fn is_graders_score(&self, student: &str, field: &Field, value: &str) -> bool {
        self.automatic.get(student).is_some_and(|scores| scores.has_part_score(field, value))
    }

    /// Whether the value is what the grader gave this part in an earlier run, and no longer gives.
    pub(super) fn was_graders_score(&self, student: &str, field: &Field, value: &str) -> bool {
        self.automatic.get(student).is_some_and(|scores| scores.had_part_score(field, value))
    }

    /// Whether this is the student's latest hand-in, and the stored mark is for another.
    pub(super) fn is_newer_than_mark(&self, student: &str, field: &Field, submission: &str) -> bool {
        let is_latest = self.automatic.get(student).is_some_and(|scores| scores.submission == submission);
        is_latest && self.is_for_other(student, field, submission)
    }

    /// Whether a run has taken in a file with these bytes.
    pub(crate) fn has_read(&self, bytes: &[u8]) -> bool {
        self.files_read.contains(&digest([bytes]))
    }

    /// Whether the field once had this value, which a later one replaced.
    pub(super) fn was_replaced(&self, student: &str, field: &Field, value: &str) -> bool {
        self.mark(student, field).is_some_and(|mark| mark.replaced.iter().any(|old| old == value))
    }

    /// Stores a value, and remembers the one that it replaces.
    pub(super) fn set(
        &mut self,
        student: String,
        field: Field,
        value: String,
        submission: String,
        under: Option<ScoreUnder>,
    ) {
        let marks = self.students.entry(student).or_default();
        let mut replaced = Vec::new();
        if let Some(at) = marks.iter().position(|mark| mark.field == field) {
            let old = marks.remove(at);
            replaced = old.replaced;
            replaced.push(old.value);
        }
        marks.push(Mark { field, value, submission, under, replaced });
        marks.sort_by(|a, b| a.field.cmp(&b.field));
    }

    pub(super) fn set_comment(&mut self, comment: EnteredComment) {
        // `follow` goes by the students that have marks.
        self.students.entry(comment.student.clone()).or_default();
        self.comments.entry(comment.student.clone()).or_default().set(comment);
    }

    /// Records that the student's marks hold for the confirmed hand-in.
    pub(super) fn confirm(&mut self, confirmation: Confirmation) {
        match &confirmation.from {
            OkFrom::Sheet { row } => {
                self.confirmed_rows.insert(row.clone());
                self.page_oks.remove(&confirmation.student);
            }
            OkFrom::Page { history } => {
                let marks_before = self.students.get(&confirmation.student).cloned().unwrap_or_default();
                let ok = PageOk { history: history.clone(), marks_before, doubts: Vec::new() };
                self.page_oks.insert(confirmation.student.clone(), ok);
            }
        }
        for mark in self.students.get_mut(&confirmation.student).into_iter().flatten() {
            mark.submission = confirmation.submission.clone();
            mark.under = None;
        }
        if let Some(comments) = self.comments.get_mut(&confirmation.student) {
            comments.accept_changes(&confirmation.submission);
        }
        self.confirmed.push(confirmation);
    }

    /// Takes back the student's latest `ok`, if it came from this history.
    pub(super) fn withdraw_ok(&mut self, student: &str, history: &str) {
        if self.page_oks.get(student).is_none_or(|ok| ok.history != history) {
            return;
        }
        let Some(ok) = self.page_oks.remove(student) else { return };
        self.accepted.retain(|doubt| !ok.doubts.contains(doubt));
        for mark in self.students.get_mut(student).into_iter().flatten() {
            let before =
                ok.marks_before.iter().find(|old| old.field == mark.field && old.value == mark.value);
            if let Some(before) = before {
                mark.submission = before.submission.clone();
                mark.under = before.under;
            }
        }
    }

    /// Whether a person has accepted this doubt about this hand-in, in this run or an earlier one.
    pub(crate) fn accepts(&self, student: &str, version: &str, doubt: &Doubt) -> bool {
        let is_confirmed = self.confirmed.iter().any(|confirmation| {
            let is_for_this = confirmation.submission.is_empty() || confirmation.submission == version;
            confirmation.student == student && is_for_this
        });
        is_confirmed || self.accepted.contains(&digest([student, version, &doubt.stored_key()]))
    }

    /// Keeps an accepted doubt for later runs.
    pub(crate) fn remember_accepted(&mut self, student: &str, version: &str, doubt: &Doubt) {
        let key = digest([student, version, &doubt.stored_key()]);
        if self.accepted.insert(key.clone())
            && let Some(ok) = self.page_oks.get_mut(student)
        {
            ok.doubts.push(key);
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
