//! Judges one part of one submission, check by check.

use super::answers::{Answers, Planned};
use super::cases::CaseJudge;
use super::closeness::Closeness;
use super::package::PackageJudge;
use super::runner::{CaseRunner, Target};
use super::stand_ins::KataPrograms;
use super::stops::{self, StudentCode};
use super::student_tests::TestJudge;
use super::unmoved_generator::UnmovedGenerator;
use super::verdict::{Behaviour, CheckResult, Judged, Verdict};
use super::wording::Wording;
use super::{distribution, replay};
use crate::build::{Built, TestFunction};
use crate::course::Subject;
use crate::course::{Action, Calls, Check, Comparison, Kata, Part};
use crate::error::{Error, Result};
use crate::sandbox::{Permissions, ProbeBinary, Stop};
use std::collections::{BTreeMap, BTreeSet};

/// After this many calls had to be stopped, a part's other checks are not run. Each stop takes a second or more.
const MOST_SLOW_STOPS: usize = 2;
/// The same for a package. It bounds the time that one submission can take.
const MOST_SLOW_TESTS: usize = 50;

/// One submission's probe, and all that is needed to judge it.
#[derive(Clone, Copy)]
pub(crate) struct Judge<'a> {
    pub kata: &'a Kata,
    pub programs: &'a KataPrograms,
    /// Recorded with `seed`.
    pub answers: &'a Answers,
    pub seed: u64,
    pub code: StudentCode<'a>,
    pub program: &'a ProbeBinary,
    /// A package's checks need more of the build than its one probe.
    pub built: Option<&'a Built>,
    pub permissions: &'a Permissions,
    /// With this, small differences in the output are forgiven.
    pub wording: Option<&'a Wording>,
}

impl<'a> Judge<'a> {
    /// `sound` names the student's functions that may stand in for themselves. `tests` are the student's own.
    pub fn part(&self, part: &Part, sound: &BTreeSet<String>, tests: &[TestFunction]) -> Result<Judged> {
        let mut runner = CaseRunner::new(self.programs, self.program, self.seed, part, sound);
        let hidden_permissions = self.permissions.for_hidden_checks();
        let mut apart = self.for_hidden_checks(&hidden_permissions).map(|judge| {
            let mut runner = CaseRunner::new(self.programs, judge.program, self.seed, part, sound);
            runner.permit(hidden_permissions.clone(), self.seed);
            (judge, runner)
        });
        let mut test_judge = TestJudge::new(self.kata, self.code, self.seed, tests);
        let mut test_process = None;
        let mut verdicts: BTreeMap<&str, Verdict> = BTreeMap::new();
        let mut failed_cases = BTreeMap::new();
        for check in public_first(&part.checks) {
            let (judge, runner) = match &mut apart {
                Some((judge, runner)) if check.hidden => (&*judge, runner),
                _ => (self, &mut runner),
            };
            let reason =
                test_judge.reason_to_skip().or_else(|| self.reason_to_skip(part, check, &verdicts, runner));
            let CheckResult { verdict, failed_case } = match (reason, &check.action) {
                (Some(why), _) => Verdict::Skipped { why }.into(),
                (None, Action::Calls(calls)) => {
                    judge.calls(runner, calls, self.answers.cases(part, check)?)?
                }
                (None, Action::StudentTests { of, wrong }) => test_judge.check(runner, of, wrong)?.into(),
                (None, _) => judge.package()?.check(check, &mut test_process)?.into(),
            };
            failed_cases.extend(failed_case.map(|case| (check.id.clone(), case)));
            let stop = verdict.finding().and_then(|finding| finding.stop.as_ref());
            runner.broken_bodies.extend(stop.and_then(stops::broken_body));
            verdicts.insert(&check.id, verdict);
        }
        let in_order = part.checks.iter().filter_map(|check| verdicts.remove(check.id.as_str()));
        let mut behaviour = Behaviour { verdicts: in_order.collect(), can_stand_in: false };
        behaviour.can_stand_in = behaviour.passes() && !runner.heard_stray_output;
        Ok(Judged { behaviour, notes: test_judge.notes, broken_bodies: runner.broken_bodies, failed_cases })
    }

    /// The judge of the build that a package's hidden checks run on.
    pub(super) fn for_hidden_checks(&self, permissions: &'a Permissions) -> Option<Judge<'a>> {
        let built = self.built?.for_hidden_checks()?;
        Some(Judge {
            built: Some(built),
            program: &built.program,
            code: StudentCode::of(self.code.submission, built),
            permissions,
            ..*self
        })
    }

    pub(super) fn package(&self) -> Result<PackageJudge<'a>> {
        let Judge { kata, code, seed, .. } = *self;
        let built = self.built.and_then(|built| built.package.as_ref()).ok_or_else(Error::bug)?;
        Ok(PackageJudge {
            kata,
            built,
            code,
            binary: self.program,
            permissions: self.permissions,
            wording: self.wording,
            seed,
        })
    }

    fn reason_to_skip(
        &self,
        part: &Part,
        check: &Check,
        earlier: &BTreeMap<&str, Verdict>,
        runner: &CaseRunner,
    ) -> Option<String> {
        let stops = earlier.values().filter_map(|verdict| verdict.finding()?.stop.as_ref());
        if self.is_too_slow(part, stops.filter(|stop| Stop::is_slow(stop)).count(), runner) {
            return Some("Not run, because an earlier call had to be stopped.".to_owned());
        }
        let has_passed = |id: &String| earlier.get(id.as_str()).is_some_and(Verdict::is_pass);
        let needed = check.needs.iter().find(|id| !has_passed(id))?;
        Some(format!("Not run: `{needed}` must pass first."))
    }

    /// Whether a part gets no more chances, after this many of its checks had to be stopped.
    fn is_too_slow(&self, part: &Part, slow_stops: usize, runner: &CaseRunner) -> bool {
        if part.subject == Subject::AllCode {
            // A part's tests may be about different code, so one that hangs says nothing of the next.
            return slow_stops >= MOST_SLOW_TESTS;
        }
        // Code that has answered some call may be slow on one extreme input only, so it gets another chance.
        slow_stops >= MOST_SLOW_STOPS || (slow_stops > 0 && !runner.has_answered)
    }

    pub(super) fn calls(
        &self,
        runner: &mut CaseRunner,
        calls: &Calls,
        planned: &[Planned],
    ) -> Result<CheckResult> {
        let played = runner.play(Target::of(calls), planned)?;
        let case_judge = CaseJudge {
            kata: self.kata,
            code: self.code,
            seed: self.seed,
            calls,
            wording: self.wording,
            closeness: Closeness::of(self.kata, &calls.function.signature, calls.tolerance),
        };
        let examiner = &mut runner.stand_ins.examiner;
        let result = case_judge.judge(examiner, planned, &played)?;
        if !result.verdict.is_pass() {
            return Ok(result);
        }
        let mut verdict = result.verdict;
        let sample = replay::sample(calls, planned, &played);
        if let Comparison::Distribution { tally, is_drawn_when_passing } = &calls.comparison {
            let unmoved = UnmovedGenerator::find(calls, planned, &played);
            let counts = distribution::count(examiner, tally, planned, played)?;
            verdict = distribution::judge(self.kata, calls, planned, counts, *is_drawn_when_passing);
            unmoved.advise(runner, calls, &mut verdict)?;
        }
        if verdict.is_pass()
            && let Some(sample) = sample
            && let Some(failed) = replay::judge(runner, calls, &sample)?
        {
            verdict = failed;
        }
        Ok(CheckResult { failed_case: case_shown(&verdict, calls, planned), verdict })
    }
}

/// The first case that makes the call which a failure shows.
fn case_shown(verdict: &Verdict, calls: &Calls, planned: &[Planned]) -> Option<usize> {
    let shown = verdict.finding()?.failure.call.as_ref()?;
    planned.iter().position(|planned| calls.named_call(&planned.case.args) == *shown)
}

/// A `static` then can't carry a hidden input into a public report, and the public verdicts are those of a
/// student's copy.
fn public_first(checks: &[Check]) -> Vec<&Check> {
    let mut order: Vec<&Check> = checks.iter().collect();
    order.sort_by_key(|check| check.hidden);
    order
}
