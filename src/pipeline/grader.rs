//! Takes one submission through the stages.

use super::{old_mistakes, toolchain_sample};
use crate::build::{self, Built};
use crate::compiler::Builder;
use crate::course::{Kata, KnownMistake, Part, Subject};
use crate::error::Result;
use crate::judge::examination::Examination;
use crate::judge::key::Key;
use crate::judge::options::Options;
use crate::judge::{Symptoms, threads};
use crate::near_miss::distance;
use crate::read::Submission;
use crate::repair::repairs;
use crate::result::Grade;
use crate::rules::lints;
use std::collections::BTreeMap;

/// Grades submissions of one kata. Keep it for a whole class, and share it between threads.
pub struct Grader<'a> {
    pub(crate) key: Key<'a>,
}

/// A grade, and how each part fails at the default seed.
type Examined = (Grade, BTreeMap<String, Symptoms>);

impl<'a> Grader<'a> {
    /// Nothing is built until the first submission is graded.
    pub fn new(builder: &'a Builder, kata: &'a Kata) -> Grader<'a> {
        Grader { key: Key::new(builder, kata) }
    }

    /// Wrong code gives a low grade. An error means that there is no grade.
    pub fn grade(&self, submission: &Submission, options: &Options) -> Result<Grade> {
        self.grade_in_steps(submission, options, &|_| ())
    }

    /// `before_search` is given the grade by the checks alone, if a search for near misses follows.
    pub(crate) fn grade_in_steps(
        &self,
        submission: &Submission,
        options: &Options,
        before_search: &dyn Fn(&Grade),
    ) -> Result<Grade> {
        let built = self.build(submission, options)?;
        let examination = Examination { key: &self.key, submission, built: &built, options };
        let mut examined = examination.run(|part| self.known_mistakes(part))?;
        examination.add_prints(&mut examined)?;
        distance::grade(examination, examined, before_search)
    }

    /// The first half of [`grade`](Self::grade). The answer key is prepared while the compiler runs.
    pub(crate) fn build(&self, submission: &Submission, options: &Options) -> Result<Built> {
        toolchain_sample::require_working_toolchain(self.key.builder)?;
        let kata = self.key.kata;
        let with_tests =
            kata.select(&options.only)?.iter().any(|part| matches!(part.subject, Subject::Tests { .. }));
        std::thread::scope(|scope| {
            let preparing = threads::spawn(scope, || self.key.prepare(options.seed, options.workers))?;
            let draft = repairs::repair(kata, submission);
            let built = build::build(self.key.builder, kata, submission, draft, with_tests);
            preparing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            let mut built = built?;
            lints::add_lints(self.key.builder, kata, submission, &mut built)?;
            Ok(built)
        })
    }

    /// The second half, by the checks alone: it looks for no near miss. One build can be examined with many seeds.
    pub(crate) fn examine(
        &self,
        submission: &Submission,
        built: &Built,
        options: &Options,
    ) -> Result<Examined> {
        let examination = Examination { key: &self.key, submission, built, options };
        let examined = examination.run(|part| self.known_mistakes(part))?;
        Ok((examined.grade, examined.symptoms))
    }

    /// The part's known mistakes, with symptoms that can be compared with a student's.
    pub(crate) fn known_mistakes(&self, part: &Part) -> Result<Vec<KnownMistake>> {
        old_mistakes::known_mistakes(&self.key, &part.id, |sources| {
            let submission = &Submission::of(sources);
            let options = &Options { only: vec![part.id.clone()], workers: 1, ..Options::default() };
            let built = &self.build(submission, options)?;
            let examination = Examination { key: &self.key, submission, built, options };
            let mut examined = examination.run(|_| Ok(Vec::new()))?;
            Ok(examined.symptoms.remove(&part.id).unwrap_or_default())
        })
    }
}
