//! Judges a built submission, applies the rules, and scores it by its checks.

use super::key::Key;
use super::options::Options;
use super::schedule::{self, Task};
use crate::build::{self, Built, TestFunction};
use crate::course::{DEFAULT_SEED, Demand, KnownMistake, Part, Subject};
use crate::error::{Error, Result};
use crate::judging::{self, Blocker, Judge, Judged, StudentCode, Symptoms};
use crate::read::Submission;
use crate::result::{Grade, Place};
use crate::rules::Inspector;
use crate::score::{self, Evidence, Ran};
use crate::syntax;
use std::collections::{BTreeMap, BTreeSet};

/// A grade by the checks alone, and what it was made from.
pub(super) struct Examined<'a> {
    pub grade: Grade,
    /// The parts that were run, by their ids.
    pub judged: BTreeMap<&'a str, Judged>,
    /// How each part fails at the default seed.
    pub symptoms: BTreeMap<String, Symptoms>,
}

/// The work on one built submission.
#[derive(Clone, Copy)]
pub(super) struct Examination<'a> {
    pub key: &'a Key<'a>,
    pub submission: &'a Submission,
    pub built: &'a Built,
    pub options: &'a Options,
}

impl<'a> Examination<'a> {
    pub fn run(&self, known_mistakes: impl Fn(&Part) -> Result<Vec<KnownMistake>>) -> Result<Examined<'a>> {
        let kata = self.key.kata;
        let selected = kata.select(&self.options.only)?;
        let mut blockers = self.blockers();
        let judged = self.judge(&selected, &blockers, self.options.seed)?;
        let at_default_seed = self.judge_failures_at_default_seed(&selected, &blockers, &judged)?;
        let inspector = self.inspector()?;

        let mut parts = Vec::new();
        let mut symptoms = BTreeMap::new();
        for part in &selected {
            let id = part.id.as_str();
            let plan = self.key.plan()?.part(id)?;
            let evidence = match (blockers.remove(id), judged.get(id)) {
                (Some(blocker), _) => Evidence::Blocked(blocker),
                (None, None) => Evidence::Manual,
                (None, Some(_)) if part.is_withheld() => Evidence::Withheld,
                (None, Some(judged)) => Evidence::Ran(Ran {
                    judged,
                    at_default_seed: at_default_seed.get(id).unwrap_or(judged),
                    breaches: inspector.inspect(part, &plan.rules),
                    source: self.built.draft.repaired.get(kata.file_of(part)).map_or("", String::as_str),
                }),
            };
            let seen = evidence.symptoms(kata, part);
            let known = if seen.is_empty() { Vec::new() } else { known_mistakes(part)? };
            parts.push(score::part(
                kata,
                plan,
                self.submission,
                evidence,
                judging::recognise(&known, id, &seen),
            ));
            symptoms.insert(part.id.clone(), seen);
        }
        super::warnings::add(&mut parts, self.key.plan()?, self.submission, self.built)?;
        let ran: Vec<&Part> =
            selected.iter().copied().filter(|part| judged.contains_key(part.id.as_str())).collect();
        let mut deductions = self.built.draft.deductions(kata, self.submission, &ran);
        if let Some(price) = self.key.plan()?.package.as_ref().and_then(|package| package.lint_price.as_ref())
            && let Some(built) = &self.built.package
        {
            deductions.extend(score::lint_deductions(price, built));
        }
        let notes = self.notes(&selected, &judged);
        let grade = score::total(
            kata,
            &self.key.revision,
            self.submission,
            self.options.seed,
            parts,
            deductions,
            notes,
        );
        Ok(Examined { grade, judged, symptoms })
    }

    /// The student's own tests, if the part is made of them.
    fn tests(&self, part: &Part) -> Vec<TestFunction> {
        let Subject::Tests { of } = &part.subject else { return Vec::new() };
        judging::tests_of(of, self.key.kata, &self.built.draft.working, &self.built.tests)
    }

    fn blockers(&self) -> BTreeMap<&'a str, Blocker> {
        let kata = self.key.kata;
        let mut blockers = BTreeMap::new();
        for part in kata.parts.iter().filter(|part| !part.is_manual()) {
            if let Some(blocker) =
                judging::blocker(kata, part, self.submission, &self.built.draft, &self.tests(part))
            {
                blockers.insert(part.id.as_str(), blocker);
            }
        }
        blockers
    }

    /// Judges the wanted parts that can be run, and those that they use.
    fn judge(
        &self,
        wanted: &[&Part],
        blockers: &BTreeMap<&str, Blocker>,
        seed: u64,
    ) -> Result<BTreeMap<&'a str, Judged>> {
        let kata = self.key.kata;
        let is_needed =
            |part: &&Part| wanted.iter().any(|other| other.id == part.id || other.uses.contains(&part.id));
        let can_run = |part: &&Part| !part.is_manual() && !blockers.contains_key(part.id.as_str());
        let parts = kata.parts.iter().filter(is_needed).filter(can_run).collect();
        self.with_judge_for(seed, |judge| {
            schedule::judge_parts(parts, self.options.workers, |Task { part, sound, longest }| {
                let is_tests = matches!(part.subject, Subject::Tests { .. });
                let plan = self.key.plan()?.part(&part.id)?;
                let program = if is_tests { self.built.test_program() } else { &self.built.program };
                let mut program = program.clone();
                if let Some(time) = longest {
                    program.cancel = program.cancel.or_after(time);
                }
                let judged = Judge { program: &program, ..judge }.part(plan, sound, &self.tests(part))?;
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

    /// Mistakes are recorded at the default seed, so a failure at another is looked at again there.
    fn judge_failures_at_default_seed(
        &self,
        selected: &[&Part],
        blockers: &BTreeMap<&str, Blocker>,
        judged: &BTreeMap<&str, Judged>,
    ) -> Result<BTreeMap<&'a str, Judged>> {
        let mut failing = selected.to_vec();
        failing.retain(|part| judged.get(part.id.as_str()).is_some_and(|it| !it.behaviour.passes()));
        if self.options.seed == DEFAULT_SEED || self.key.kata.mistakes.is_empty() || failing.is_empty() {
            return Ok(BTreeMap::new());
        }
        self.judge(&failing, blockers, DEFAULT_SEED)
    }

    fn inspector(&self) -> Result<Inspector<'a>> {
        let kata = self.key.kata;
        let draft = &self.built.draft;
        let mut inspector = Inspector::new(kata, self.submission, &draft.repaired);
        if kata.rules.iter().any(|rule| matches!(rule.demand, Demand::Methods { .. })) {
            inspector.allow_own_methods(build::calls_to_own_methods(self.key.builder, kata, draft)?);
        }
        Ok(inspector)
    }

    fn notes(&self, selected: &[&Part], judged: &BTreeMap<&str, Judged>) -> Vec<String> {
        let draft = &self.built.draft;
        let reached: BTreeSet<usize> =
            judged.values().flat_map(|it| it.broken_bodies.iter().copied()).collect();
        let mut notes = self.submission.notes.clone();
        notes.extend(draft.notes.iter().cloned());
        notes.extend(judging::notes_on_unused_code(self.key.kata, draft, &reached));
        for judged in selected.iter().filter_map(|part| judged.get(part.id.as_str())) {
            notes.extend(judged.notes.iter().cloned());
        }
        notes.extend(score::note_on_withheld_checks(selected));
        notes
    }
}
