//! Takes a submission that has been read through the other stages, in their order.

use super::baseline::Baseline;
use super::{failures, own_tests, toolchain_sample};
use crate::build::{self, Built};
use crate::compiler::Builder;
use crate::course::{Check, CheckId, FixedWarnings, Kata, Part, RuleKind, Subject};
use crate::error::Result;
use crate::judge::key::Key;
use crate::judge::{Judge, Judged, Judgement, Options, PartRun, threads};
use crate::near_miss;
use crate::read::Submission;
use crate::repair::repairs;
use crate::result::{Failure, Grade};
use crate::rules::{self, Inspector};
use crate::score::{self, Credits, Evidence, NearMisses, PartEvidence, Symptoms};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

/// Grades submissions of one kata. Keep it for a whole class, and share it between threads.
pub struct Grader<'a> {
    pub(crate) key: Key<'a>,
    pub(super) baseline: OnceLock<Baseline>,
    pub(super) fixed_warnings: OnceLock<FixedWarnings>,
}

/// A grade, and how each part fails, by the part's id.
pub(crate) struct Graded {
    pub grade: Grade,
    pub symptoms: BTreeMap<String, Symptoms>,
    /// The ids of the checks that reach a `todo!()`.
    pub unfinished: BTreeSet<String>,
}

/// What is known before the grade is.
pub(crate) enum Preview {
    /// Other parts are still being judged.
    Failure { part: String, failure: Failure },
    /// It lacks the near misses, and what only a second run shows.
    Grade(Grade),
}

impl<'a> Grader<'a> {
    /// Nothing is built until the first submission is graded.
    pub fn new(builder: &'a Builder, kata: &'a Kata) -> Grader<'a> {
        Grader { key: Key::new(builder, kata), baseline: OnceLock::new(), fixed_warnings: OnceLock::new() }
    }

    /// Wrong code gives a low grade. An error means that there is no grade.
    pub fn grade(&self, submission: &Submission, options: &Options) -> Result<Grade> {
        Ok(self.run(submission, options, None)?.grade)
    }

    /// Every score comes from here. The search for near misses takes a while, so `preview` is shown the failures first.
    pub(crate) fn run(
        &self,
        submission: &Submission,
        options: &Options,
        preview: Option<&(dyn Fn(Preview) + Sync)>,
    ) -> Result<Graded> {
        let built = self.build(submission, options)?;
        let judge = Judge::new(&self.key, submission, &built, options)?;
        let tell = |judged: &Judged| {
            let mut public =
                judged.findings().filter(|(check, finding)| !check.hidden && !finding.reached_todo());
            if let Some(preview) = preview
                && let Some((_, finding)) = public.next()
            {
                preview(Preview::Failure { part: judged.part.id.clone(), failure: finding.failure.clone() });
            }
        };
        let mut evidence = checks_and_rules(&Judge { listener: Some(&tell), ..judge.clone() }, options)?;
        failures::read_source(&judge, &mut evidence);
        let has_failure = evidence.judged().any(|judged| !judged.passes());
        self.recognise_mistakes(&judge, &mut evidence)?;
        let free_passes = self.free_passes(&judge, &evidence, options)?;
        let asked_for = evidence.parts.len();
        add_parts_that_matter(&judge, &mut evidence, &free_passes)?;
        let has_more =
            has_failure || near_miss::has_work(&judge, &evidence) || !built.draft.offers.is_empty();
        if let Some(preview) = preview.filter(|_| has_more) {
            let credits = Credits::of(&judge, &evidence, &NearMisses::default(), &free_passes);
            let others = evidence.parts.split_off(asked_for);
            preview(Preview::Grade(score::grade(&judge, &evidence, &NearMisses::default(), &credits)));
            evidence.parts.extend(others);
        }
        let (explained, near_misses) =
            threads::both(|| failures::run_again(&judge, &evidence), || self.near_misses(&judge, &evidence))?;
        explained.add_to(&mut evidence);
        let credits = Credits::of(&judge, &evidence, &near_misses, &free_passes);
        evidence.parts.truncate(asked_for);
        evidence.changed_tests = self.changed_tests(&judge, &evidence, &credits)?;
        Ok(graded(score::grade(&judge, &evidence, &near_misses, &credits), &evidence))
    }

    /// For those who ask only what passes. A part that fails may lack the points that [`run`](Self::run) gives it.
    pub(crate) fn run_checks(&self, submission: &Submission, options: &Options) -> Result<Graded> {
        let built = self.build(submission, options)?;
        by_checks_alone(&Judge::new(&self.key, submission, &built, options)?, options)
    }

    /// The grade by the checks alone of one build, which can be judged with many seeds. It also names the known mistakes.
    pub(crate) fn judge_build(
        &self,
        submission: &Submission,
        built: &Built,
        options: &Options,
    ) -> Result<Grade> {
        let judge = Judge::new(&self.key, submission, built, options)?;
        let mut evidence = checks_and_rules(&judge, options)?;
        self.recognise_mistakes(&judge, &mut evidence)?;
        Ok(score::by_checks(&judge, &evidence))
    }

    /// Repairs the code and compiles it. The answer key is prepared while the compiler runs.
    pub(crate) fn build(&self, submission: &Submission, options: &Options) -> Result<Built> {
        let Key { builder, kata, .. } = self.key;
        toolchain_sample::require_working_toolchain(builder)?;
        let with_tests =
            kata.select(&options.only)?.iter().any(|part| matches!(part.subject, Subject::Tests { .. }));
        let ((), mut built) = threads::both(
            || self.key.prepare(options.seed, options.workers),
            || build::build(self.key.inputs(submission), repairs::repair(kata, submission), with_tests),
        )?;
        rules::add_lints(self.key.inputs(submission), &mut built, self.fixed_warnings()?)?;
        Ok(built)
    }
}

/// Judges the parts, and holds those that ran against their rules.
pub(super) fn checks_and_rules<'a>(judge: &Judge<'a>, options: &Options) -> Result<Evidence<'a>> {
    evidence_of(judge, &judge.kata.select(&options.only)?)
}

/// What a check earns can depend on the checks of other parts, and must be the same when only some parts are asked for.
fn add_parts_that_matter<'a>(
    judge: &Judge<'a>,
    evidence: &mut Evidence<'a>,
    free_passes: &BTreeSet<CheckId>,
) -> Result<()> {
    let depends_on_others = |judged: &Judged| {
        let is_free = |check: &Check| free_passes.contains(&CheckId::of(judged.part, check));
        judged.part.subject == Subject::AllCode || judged.part.checks.iter().any(is_free)
    };
    let mut others: Vec<&Part> = judge.kata.parts.iter().collect();
    others.retain(|other| evidence.parts.iter().all(|it| it.part.id != other.id));
    if !others.is_empty() && evidence.judged().any(depends_on_others) {
        evidence.parts.extend(evidence_of(judge, &others)?.parts);
    }
    Ok(())
}

pub(super) fn evidence_of<'a>(judge: &Judge<'a>, wanted: &[&'a Part]) -> Result<Evidence<'a>> {
    let Judge { kata, submission, built, .. } = *judge;
    let own_tests_of = |part: &'a Part| match &part.subject {
        Subject::Tests { of } if kata.package().is_some() => Some(of),
        _ => None,
    };
    let others = Vec::from_iter(wanted.iter().copied().filter(|part| own_tests_of(part).is_none()));
    let Judgement { parts: mut runs, notes } = judge.parts(&others)?;
    for (at, part) in wanted.iter().enumerate() {
        if let Some(function) = own_tests_of(part) {
            runs.insert(at, (part, own_tests::judge_part(judge, part, function)?));
        }
    }

    let mut inspector = Inspector::new(kata, submission, &built.draft.repaired);
    inspector.follow_tests(built);
    let mut rules = kata.parts.iter().flat_map(|part| &part.rules);
    if kata.package().is_none() && rules.any(|rule| matches!(rule.kind, RuleKind::Methods { .. })) {
        inspector.allow_own_methods(build::calls_to_own_methods(judge.inputs(), &built.draft)?);
    }
    let mut parts = Vec::new();
    for (part, run) in runs {
        let has_run = matches!(&run, PartRun::Ran(judged) if !judged.is_unwritten()) && !part.is_withheld();
        let breaches = if has_run { inspector.inspect(part) } else { Vec::new() };
        parts.push(PartEvidence { part, run, breaches, mistake: None });
    }
    Ok(Evidence { parts, notes, changed_tests: Vec::new() })
}

pub(super) fn by_checks_alone(judge: &Judge, options: &Options) -> Result<Graded> {
    let evidence = checks_and_rules(judge, options)?;
    Ok(graded(score::by_checks(judge, &evidence), &evidence))
}

fn graded(grade: Grade, evidence: &Evidence) -> Graded {
    let findings = evidence.judged().flat_map(Judged::findings);
    Graded {
        grade,
        symptoms: evidence.parts.iter().map(|it| (it.part.id.clone(), it.symptoms(None))).collect(),
        unfinished: findings.filter(|(_, it)| it.reached_todo()).map(|(check, _)| check.id.clone()).collect(),
    }
}
