//! Hand-ins that are git repositories: when the work came, what it was at the deadline, and whether there is more of it.

mod git;
mod history;
mod one_repository;

use super::download::handin::Handin;
use super::marks::field::Field;
use super::marks::stored::Marks;
use super::people::concern::Concern;
use super::people::late::{Extension, LatePolicy};
use super::people::person::{People, Person};
use super::sheet::moment::Moment;
use crate::course::Kata;
use crate::error::Result;
use crate::judge::on_every_core;
use git::{Git, Repository};
use one_repository::{Findings, Question, Work};
use std::collections::BTreeMap;

/// What a run does with the dates of commits.
pub(super) struct Dating<'a> {
    pub policy: Option<LatePolicy>,
    pub at_deadline: bool,
    pub marks: &'a Marks,
}

impl Dating<'_> {
    fn question_for(&self, student: &str) -> Question {
        // A time that staff have entered counts in place of any commit's.
        let Some(policy) =
            self.policy.as_ref().filter(|_| self.marks.get(student, &Field::Submitted).is_none())
        else {
            return Question::default();
        };
        let extension = self.marks.get(student, &Field::Extension).and_then(|it| Extension::parse(it).ok());
        Question {
            due: policy.last_instant(extension.as_ref()),
            at_deadline: self.at_deadline,
            is_time_graded: self.at_deadline || policy.percent_a_day > 0.0,
        }
    }
}

/// Reads each repository's history, and tells `class` what it shows. Returns the hand-ins to grade.
pub(super) fn read_histories(
    handins: Vec<Handin>,
    kata: &Kata,
    dating: &Dating,
    class: &mut People,
) -> Result<Vec<Handin>> {
    let git = Git::default();
    let all = on_every_core(&handins, |handin| {
        one_repository::examine(&git, handin, kata, &dating.question_for(&handin.person.id))
    })?;
    let places: BTreeMap<String, usize> =
        class.all.iter().zip(0..).map(|(it, at)| (it.id.clone(), at)).collect();
    let mut to_grade = Vec::new();
    let mut authors = BTreeMap::new();
    for (handin, findings) in handins.into_iter().zip(all) {
        let Findings { work, commit, doubts, authors: own_authors } = findings;
        let person = &mut class.all[places[&handin.person.id]];
        authors.extend(own_authors.into_iter().map(|author| (author, person.id.clone())));
        person.concerns.extend(doubts.into_iter().map(Concern::Doubt));
        if let Some(commit) = commit {
            person.submitted = Moment::parse(&commit.time.to_string()).ok();
            person.commit = Some(commit);
        }
        match work {
            Work::AsItIs => to_grade.push(handin),
            Work::Earlier(items) => to_grade.push(Handin { items, ..handin }),
            Work::NoneInTime => person.concerns.push(Concern::NoCommitInTime),
        }
    }
    for person in class.all.iter_mut().filter(|person| person.handin.is_none()) {
        note_commits_of(person, &authors);
    }
    Ok(to_grade)
}

/// Someone who has no repository, and has committed to another's, may be in that team.
fn note_commits_of(person: &mut Person, repositories_by_author: &BTreeMap<String, String>) {
    if let Some(owner) = person.keys.iter().find_map(|key| repositories_by_author.get(&key.to_lowercase())) {
        person.concerns.push(Concern::MayHaveHandedIn(owner.clone()));
    }
}

/// The hand-in as one of its commits has it. It stays as it is if that can't be read.
pub(super) fn at_commit(handin: Handin, commit: &str) -> Result<Handin> {
    let repository = Repository::of(&Git::default(), &handin)?;
    match repository.and_then(|repository| repository.tree(commit).ok()) {
        Some(tree) => Ok(Handin { items: tree.items(), ..handin }),
        None => Ok(handin),
    }
}
