//! `kata compare`: how each student's code differs from the reference, on calls that nobody wrote. It changes no grade.

use super::download::handin::Handin;
use super::download::one_download::Reader;
use super::download::several_downloads;
use super::grading::stored_grade;
use super::identical::work_key;
use super::output::differences::replaced_in;
use super::people::roster::Roster;
use super::repository;
use super::store::differences::{self, ClassDifference, Member};
use super::store::folder::ResultsFolder;
use super::store::lock::Lock;
use super::store::run_options::{AT_DEADLINE, RunOptions};
use crate::calls::Comparer;
use crate::course::Kata;
use crate::error::Result;
use crate::judge::on_every_core;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The hand-ins of a results folder's last run that have a grade, sorted into those with the same code.
pub(crate) struct GradedClass<'a> {
    kata: &'a Kata,
    folder: ResultsFolder<'a>,
    groups: Vec<Vec<(Handin, Member)>>,
    /// The students whose work is no longer what was graded.
    pub changed: Vec<String>,
}

/// The hand-ins as the last run had them.
fn graded_handins(kata: &Kata, folder: &ResultsFolder, options: &RunOptions) -> Result<Vec<Handin>> {
    let roster =
        options.values("--roster").first().map(|path| Roster::open(Path::new(path), &kata.id)).transpose()?;
    let downloads = Vec::from_iter(options.downloads().into_iter().map(PathBuf::from));
    let reader =
        Reader { kata, out: folder.path, roster: roster.as_ref(), has_worksheet: options.has("--worksheet") };
    let as_graded = |handin: Handin| {
        let student = folder.summary.students.get(&handin.person.id);
        match student.and_then(|student| student.commit.as_ref()).filter(|_| options.has(AT_DEADLINE)) {
            Some(commit) => repository::at_commit(handin, commit),
            None => Ok(handin),
        }
    };
    several_downloads::open(&downloads, reader)?.handins.into_iter().map(as_graded).collect()
}

impl<'a> GradedClass<'a> {
    pub fn open(
        kata: &'a Kata,
        results: &'a Path,
        options: &RunOptions,
        lock: Lock,
    ) -> Result<GradedClass<'a>> {
        let folder = ResultsFolder::open(results, kata, lock)?;
        let handins = graded_handins(kata, &folder, options)?;
        let read = |handin: &Handin| Ok(handin.read(kata).ok().map(|work| (work_key(&work), work.hash)));
        let mut groups: BTreeMap<String, Vec<(Handin, Member)>> = BTreeMap::new();
        let mut changed = Vec::new();
        for (read, handin) in on_every_core(&handins, read)?.into_iter().zip(handins) {
            let Some((key, submission)) = read else { continue };
            let student = handin.person.id.clone();
            let Some(grade) = stored_grade(results, &student).filter(|grade| grade.submission == submission)
            else {
                changed.push(student);
                continue;
            };
            let member =
                Member { student, submission, has_full_marks: grade.is_complete(), got: String::new() };
            groups.entry(key).or_default().push((handin, member));
        }
        Ok(GradedClass { kata, folder, groups: groups.into_values().collect(), changed })
    }

    pub fn students(&self) -> usize {
        self.groups.iter().map(Vec::len).sum()
    }

    /// Finds the differences and stores them. `tick` is told how many more students are done, and `warn` of edited files.
    pub fn compare(
        mut self,
        comparer: &Comparer,
        tick: &(dyn Fn(usize) + Sync),
        warn: &dyn Fn(&str),
    ) -> Result<Vec<ClassDifference>> {
        let kata = self.kata;
        let found = on_every_core(&self.groups, |group| {
            let found = comparer.differences(&group[0].0.read(kata)?)?;
            tick(group.len());
            Ok(found)
        })?;
        let mut by_id: BTreeMap<String, ClassDifference> = BTreeMap::new();
        for (group, found) in self.groups.iter().zip(found) {
            for (difference, got) in found {
                let known = by_id
                    .entry(difference.id.clone())
                    .or_insert(ClassDifference { difference, members: Vec::new() });
                known
                    .members
                    .extend(group.iter().map(|(_, member)| Member { got: got.clone(), ..member.clone() }));
            }
        }
        let mut all: Vec<ClassDifference> = by_id.into_values().collect();
        all.iter_mut().for_each(|it| it.members.sort_by(|a, b| a.student.cmp(&b.student)));
        all.sort_by_key(|it| {
            (Reverse(it.with_full_marks()), Reverse(it.members.len()), it.difference.calls.len())
        });

        let listed = differences::listed(&all, kata, &|_| true);
        let contents = replaced_in(&self.folder, &listed)?;
        self.folder.summary.differences = Some(all);
        self.folder.commit(&contents)?.iter().for_each(|note| warn(note));
        Ok(listed)
    }
}
