//! Judges the parts of a built submission.

use super::blockers::{self, Blocker};
use super::key::Key;
use super::mistakes::Symptoms;
use super::options::Options;
use super::part::Judge;
use super::schedule::{self, Task};
use super::stops::StudentCode;
use super::student_tests;
use super::verdict::Judged;
use crate::build::{Built, TestFunction};
use crate::course::{Part, Subject};
use crate::error::{Error, Result};
use crate::read::Submission;
use crate::result::{Grade, Place};
use crate::syntax;
use std::collections::BTreeMap;

/// A grade by the checks alone, and what it was made from.
pub(crate) struct Examined<'a> {
    pub grade: Grade,
    /// The parts that were run, by their ids.
    pub judged: BTreeMap<&'a str, Judged>,
    /// How each part fails at the default seed.
    pub symptoms: BTreeMap<String, Symptoms>,
}

/// The work on one built submission.
#[derive(Clone, Copy)]
pub(crate) struct Examination<'a> {
    pub key: &'a Key<'a>,
    pub submission: &'a Submission,
    pub built: &'a Built,
    pub options: &'a Options,
}

impl<'a> Examination<'a> {
    /// The student's own tests, if the part is made of them.
    fn tests(&self, part: &Part) -> Vec<TestFunction> {
        let Subject::Tests { of } = &part.subject else { return Vec::new() };
        student_tests::tests_of(of, self.key.kata, &self.built.draft.working, &self.built.tests)
    }

    pub fn blockers(&self) -> BTreeMap<&'a str, Blocker> {
        let kata = self.key.kata;
        let mut blockers = BTreeMap::new();
        for part in kata.parts.iter().filter(|part| !part.is_manual()) {
            if let Some(blocker) =
                blockers::blocker(kata, part, self.submission, &self.built.draft, &self.tests(part))
            {
                blockers.insert(part.id.as_str(), blocker);
            }
        }
        blockers
    }

    /// Judges the wanted parts that can be run, and those that they use.
    pub fn judge(
        &self,
        wanted: &[&Part],
        blockers: &BTreeMap<&str, Blocker>,
        seed: u64,
    ) -> Result<BTreeMap<&'a str, Judged>> {
        let kata = self.key.kata;
        let is_needed = |part: &&Part| wanted.iter().any(|other| other.id == part.id || other.uses(&part.id));
        let can_run = |part: &&Part| !part.is_manual() && !blockers.contains_key(part.id.as_str());
        let parts = kata.parts.iter().filter(is_needed).filter(can_run).collect();
        self.with_judge_for(seed, |judge| {
            schedule::judge_parts(parts, self.options.workers, |Task { part, sound, longest }| {
                let is_tests = matches!(part.subject, Subject::Tests { .. });
                let program = if is_tests { self.built.test_program() } else { &self.built.program };
                let mut program = program.clone();
                if let Some(time) = longest {
                    program.cancel = program.cancel.or_after(time);
                }
                let judged = Judge { program: &program, ..judge }.part(part, sound, &self.tests(part))?;
                // A process that was cancelled may have spoiled a verdict.
                if program.cancel.is_set() {
                    return Err(Error::Cancelled);
                }
                Ok(judged)
            })
        })
    }

    /// Lends the judge of this submission's probe.
    pub fn with_judge<T>(&self, work: impl FnOnce(Judge) -> Result<T>) -> Result<T> {
        self.with_judge_for(self.options.seed, work)
    }

    fn with_judge_for<T>(&self, seed: u64, work: impl FnOnce(Judge) -> Result<T>) -> Result<T> {
        let programs = self.key.programs()?;
        work(Judge {
            kata: self.key.kata,
            programs,
            answers: &*self.key.answers(seed)?,
            seed,
            code: StudentCode::of(self.submission, self.built),
            program: &self.built.program,
            built: Some(self.built),
            permissions: &programs.permissions,
            wording: None,
        })
    }

    /// The whole line of the student's file that has this offset of `text`, which is a copy of that file.
    pub fn line_at(&self, file: &str, text: &str, offset: usize) -> Option<Place> {
        self.submission.place(file, syntax::line_of(text, offset), 1, None)
    }
}
