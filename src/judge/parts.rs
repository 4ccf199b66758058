//! Judges the parts of a built submission, check by check.

use super::blockers::{self, Blocker};
use super::key::Key;
use super::package_tests::TestSeries;
use super::recording::Answers;
use super::runner::CaseRunner;
use super::schedule::{self, Task};
use super::stand_ins::KataPrograms;
use super::stops::{self, StudentCode};
use super::student_tests::{self, TestJudge};
use super::verdict::{Finding, Judged, Verdict};
use super::wording::Wording;
use crate::build::{Built, Inputs, TestFunction};
use crate::course::{Action, Check, DEFAULT_SEED, Kata, Part, Subject};
use crate::error::{Error, Result};
use crate::read::Submission;
use crate::sandbox::{Permissions, Probe, ProbeBinary};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// After this many calls had to be stopped, a part's other checks are not run. Each stop takes a second or more.
const MOST_SLOW_STOPS: usize = 6;
/// The same for a package's drivers and programs. Its tests go on, with less time.
const MOST_SLOW_CHECKS: usize = 50;

/// What to grade, and how.
#[derive(Clone)]
pub struct Options {
    /// The parts to grade; all, if empty.
    pub only: Vec<String>,
    /// The seed of the generated cases.
    pub seed: u64,
    /// How many parts are judged at a time. Each can hold some megabytes of answers.
    pub workers: usize,
}

impl Default for Options {
    fn default() -> Options {
        Options { only: Vec::new(), seed: DEFAULT_SEED, workers: 3 }
    }
}

/// One built submission, and all that is needed to judge it.
#[derive(Clone)]
pub(crate) struct Judge<'a> {
    pub key: &'a Key<'a>,
    pub kata: &'a Kata,
    pub programs: &'a KataPrograms,
    pub submission: &'a Submission,
    pub built: &'a Built,
    pub seed: u64,
    pub workers: usize,
    /// Recorded with `seed`.
    pub answers: Arc<Answers>,
    /// The probe that is called.
    pub program: ProbeBinary,
    pub permissions: Permissions,
    /// With this, small differences in the output are forgiven.
    pub wording: Option<&'a Wording>,
    /// It is told of each part as soon as that is judged.
    pub listener: Option<&'a (dyn Fn(&Judged) + Sync)>,
}

/// How far a part got.
pub(crate) enum PartRun<'a> {
    /// A person marks it.
    Manual,
    Blocked(Blocker),
    Ran(Judged<'a>),
}

/// What judging a submission has shown.
pub(crate) struct Judgement<'a> {
    pub parts: Vec<(&'a Part, PartRun<'a>)>,
    pub notes: Vec<String>,
}

impl<'a> Judge<'a> {
    pub fn inputs(&self) -> Inputs<'a> {
        self.key.inputs(self.submission)
    }

    pub fn new(
        key: &'a Key<'a>,
        submission: &'a Submission,
        built: &'a Built,
        options: &Options,
    ) -> Result<Judge<'a>> {
        let programs = key.programs()?;
        Ok(Judge {
            key,
            kata: key.kata,
            programs,
            submission,
            built,
            seed: options.seed,
            workers: options.workers,
            answers: key.answers(options.seed)?,
            program: built.program.clone(),
            permissions: programs.permissions.clone(),
            wording: None,
            listener: None,
        })
    }

    /// The same judge, for another build of the submission.
    pub fn with_build(&self, built: &'a Built, permissions: Permissions) -> Judge<'a> {
        Judge { built, program: built.program.clone(), permissions, ..self.clone() }
    }

    /// Judges the wanted parts. Their helpers are judged too, to see which of them need a stand-in.
    pub fn parts(&self, wanted: &[&'a Part]) -> Result<Judgement<'a>> {
        let is_needed = |part: &&Part| wanted.iter().any(|other| other.id == part.id || other.uses(&part.id));
        let draft = &self.built.draft;
        let mut runs = BTreeMap::new();
        let mut can_run = Vec::new();
        for part in self.kata.parts.iter().filter(is_needed).filter(|part| !part.is_manual()) {
            match blockers::blocker(self.kata, part, self.submission, draft, &self.students_tests(part)) {
                Some(blocker) => drop(runs.insert(&part.id, PartRun::Blocked(blocker))),
                None => can_run.push(part),
            }
        }
        let all_judged = schedule::judge_parts(can_run, self.workers, |task| self.do_task(task))?;

        let reached = all_judged.iter().flat_map(|judged| judged.broken_bodies.iter().copied()).collect();
        let mut notes = blockers::notes_on_unused_code(self.kata, draft, &reached);
        for judged in all_judged.into_iter().filter(|it| wanted.iter().any(|part| part.id == it.part.id)) {
            notes.extend(judged.notes.clone());
            runs.insert(&judged.part.id, PartRun::Ran(judged));
        }
        let parts = wanted.iter().map(|part| (*part, runs.remove(&part.id).unwrap_or(PartRun::Manual)));
        Ok(Judgement { parts: parts.collect(), notes })
    }

    /// The verdict of one check, or of one of its cases, in a fresh process and whatever other checks it needs.
    pub fn rerun(&self, judged: &Judged, check: &Check, only_case: Option<usize>) -> Result<Verdict> {
        let for_hidden = self.for_hidden_checks().filter(|_| check.hidden);
        let judge = for_hidden.as_ref().unwrap_or(self);
        let mut runner = judge.runner(judged.part, &judged.passing_helpers);
        let (Some(calls), Some(case)) = (check.calls(), only_case) else {
            return judge.check(
                judged.part,
                check,
                &mut runner,
                &mut TestJudge::new(&[]),
                &mut TestSeries::default(),
            );
        };
        judge.calls(&mut runner, calls, &self.answers.cases(judged.part, check)?[case..=case])
    }

    pub fn code(&self) -> StudentCode<'a> {
        // A package's failures may point into the kata's tests too.
        let submission = self.built.package.as_ref().map_or(self.submission, |package| &package.submission);
        StudentCode { submission, draft: &self.built.draft }
    }

    pub fn runner(&self, part: &'a Part, passing_helpers: &'a BTreeSet<String>) -> CaseRunner<'a> {
        let probe = Probe::new(self.program.clone(), self.seed, self.permissions.clone());
        CaseRunner::new(self.programs, probe, self.seed, part, passing_helpers)
    }

    /// The student's own tests, if the part is made of them.
    fn students_tests(&self, part: &Part) -> Vec<TestFunction> {
        let Subject::Tests { of } = &part.subject else { return Vec::new() };
        student_tests::tests_of(of, self.kata, &self.built.draft.working, &self.built.tests)
    }

    /// `None` unless the hidden checks have a build of their own, as in a package.
    fn for_hidden_checks(&self) -> Option<Judge<'a>> {
        Some(self.with_build(self.built.for_hidden_checks()?, self.permissions.for_hidden_checks()))
    }

    fn do_task(&self, task: Task<'a>) -> Result<Judged<'a>> {
        let mut judge = self.clone();
        if matches!(task.part.subject, Subject::Tests { .. }) {
            judge.program = self.built.test_program().clone();
        }
        if let Some(time) = task.longest {
            judge.program.cancel = judge.program.cancel.or_after(time);
        }
        let judged = judge.part(task.part, &task.passing_helpers)?;
        // A process that was cancelled may have spoiled a verdict.
        if judge.program.cancel.is_set() {
            return Err(Error::Cancelled);
        }
        // A result with a time limit rests on a guess about the part's helpers.
        if task.longest.is_none()
            && let Some(listener) = self.listener
        {
            listener(&judged);
        }
        Ok(judged)
    }

    fn part(&self, part: &'a Part, passing_helpers: &BTreeSet<String>) -> Result<Judged<'a>> {
        let mut runner = self.runner(part, passing_helpers);
        let hidden_judge = self.for_hidden_checks();
        let mut hidden = hidden_judge.as_ref().map(|judge| (judge, judge.runner(part, passing_helpers)));
        let tests = self.students_tests(part);
        let mut test_judge = TestJudge::new(&tests);
        let mut series = TestSeries::default();

        // Public checks go first. A `static` then can't carry a hidden input into a public report, and the public
        // verdicts are those of a student's copy.
        let mut public_first: Vec<&Check> = part.checks.iter().collect();
        public_first.sort_by_key(|check| check.hidden);
        let mut verdicts = BTreeMap::new();
        for check in public_first {
            let (judge, runner) = match &mut hidden {
                Some((judge, runner)) if check.hidden => (*judge, runner),
                _ => (self, &mut runner),
            };
            let reason = test_judge.reason_to_skip().or(reason_to_skip(part, check, &verdicts, runner));
            let verdict = match reason {
                Some(why) => Verdict::Skipped { why },
                None => judge.check(part, check, runner, &mut test_judge, &mut series)?,
            };
            let stop = verdict.finding().and_then(|finding| finding.stop.as_ref());
            runner.broken_bodies.extend(stop.and_then(stops::broken_body));
            verdicts.insert(&check.id, verdict);
        }
        let can_stand_in = verdicts.values().all(Verdict::is_pass) && !runner.heard_stray_output;
        let in_order = part.checks.iter().filter_map(|check| Some((check, verdicts.remove(&check.id)?)));
        Ok(Judged {
            part,
            passing_helpers: passing_helpers.clone(),
            verdicts: in_order.collect(),
            can_stand_in,
            notes: test_judge.notes,
            broken_bodies: runner.broken_bodies,
        })
    }

    /// The last three are kept from one of a part's checks to the next.
    fn check(
        &self,
        part: &Part,
        check: &Check,
        runner: &mut CaseRunner,
        test_judge: &mut TestJudge,
        series: &mut TestSeries,
    ) -> Result<Verdict> {
        match &check.action {
            Action::Calls(calls) => self.calls(runner, calls, self.answers.cases(part, check)?),
            Action::StudentTests { of, wrong } => test_judge.check(self, runner, of, wrong),
            // It needs builds of its own, so the pipeline judges it.
            Action::OwnTests { .. } => Err(Error::bug()),
            Action::Test => self.test(part, &check.id, series),
            Action::Compiles => self.compiles(),
            Action::Program(runs) => self.whole_program(runs),
            Action::Lint(linter) => self.lint(linter),
        }
    }
}

fn reason_to_skip(
    part: &Part,
    check: &Check,
    earlier: &BTreeMap<&String, Verdict>,
    runner: &CaseRunner,
) -> Option<String> {
    let slow_stops = earlier.values().filter_map(Verdict::finding).filter(|it| it.is_slow()).count();
    let is_too_slow = if part.subject == Subject::AllCode {
        // The part's tests may be about different code, so one that hangs says nothing of the next.
        slow_stops >= MOST_SLOW_CHECKS && !matches!(check.action, Action::Test)
    } else {
        // Code that has answered some call may be slow on large input only, and then its small cases count.
        slow_stops >= MOST_SLOW_STOPS || (slow_stops > 0 && !runner.has_answered)
    };
    if is_too_slow {
        return Some("Not run, because an earlier call had to be stopped.".to_owned());
    }
    let is_met = |verdict: &Verdict| {
        verdict.is_pass() || (runner.has_answered && verdict.finding().is_some_and(Finding::is_only_slow))
    };
    let needed = check.needs.iter().find(|id| !earlier.get(id).is_some_and(is_met))?;
    Some(format!("Not run: `{needed}` must pass first."))
}
