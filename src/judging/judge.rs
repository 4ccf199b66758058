//! Judges one part of one submission, check by check.

use super::answers::Answers;
use super::cases::CaseJudge;
use super::runner::{CaseRunner, Target};
use super::stand_ins::KataPrograms;
use super::stops::StudentCode;
use super::student_tests::TestJudge;
use super::verdict::{Behaviour, Judged, Verdict};
use super::{distribution, replay};
use crate::build::TestFunction;
use crate::course::plan::{Calls, CheckPlan, Comparison, Entry, PartPlan};
use crate::course::{Check, Kata, Part};
use crate::error::Result;
use crate::run::{ProbeBinary, Stop};
use std::collections::{BTreeMap, BTreeSet};

/// After this many calls had to be stopped, a part's other checks are not run. Each stop takes a second or more.
const MOST_SLOW_STOPS: usize = 2;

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
}

impl Judge<'_> {
    /// `sound` names the student's functions that may stand in for themselves. `tests` are the student's own.
    pub fn part(&self, plan: &PartPlan, sound: &BTreeSet<String>, tests: &[TestFunction]) -> Result<Judged> {
        let mut runner = CaseRunner::new(self.programs, self.program, self.seed, plan, sound);
        let mut test_judge = TestJudge::new(self.kata, self.code, self.seed, tests);
        let mut verdicts: BTreeMap<&str, Verdict> = BTreeMap::new();
        for CheckPlan { check, entry } in public_first(&plan.checks) {
            let reason = test_judge.reason_to_skip().or_else(|| reason_to_skip(check, &verdicts, &runner));
            let verdict = match (reason, entry) {
                (Some(why), _) => Verdict::Skipped { why },
                (None, Entry::Calls(calls)) => self.calls(&mut runner, plan.part, check, calls)?,
                (None, Entry::Package(_)) => return Err(crate::error::Error::bug()),
                (None, Entry::StudentTests { of, wrong }) => test_judge.check(&mut runner, *of, wrong)?,
            };
            verdicts.insert(&check.id, verdict);
        }
        let in_order = plan.checks.iter().filter_map(|plan| verdicts.remove(plan.check.id.as_str()));
        let mut behaviour = Behaviour { verdicts: in_order.collect(), can_stand_in: false };
        behaviour.can_stand_in = behaviour.passes() && !runner.heard_stray_output;
        Ok(Judged { behaviour, notes: test_judge.notes, broken_bodies: runner.broken_bodies })
    }

    fn calls(&self, runner: &mut CaseRunner, part: &Part, check: &Check, calls: &Calls) -> Result<Verdict> {
        let planned = self.answers.cases(part, check)?;
        let played = runner.play(Target::of(calls), planned)?;
        let case_judge = CaseJudge { kata: self.kata, code: self.code, seed: self.seed, check, calls };
        let examiner = &mut runner.stand_ins.examiner;
        let mut verdict = case_judge.judge(examiner, planned, &played)?;
        if !verdict.is_pass() {
            return Ok(verdict);
        }
        let sample = replay::sample(calls, planned, &played);
        if let Comparison::Distribution { tally, is_drawn_when_passing } = calls.comparison {
            let counts = distribution::count(examiner, tally, planned, played)?;
            verdict = distribution::judge(self.kata, calls.function, planned, counts, is_drawn_when_passing);
        }
        if verdict.is_pass()
            && let Some(sample) = sample
            && let Some(failed) = replay::judge(runner, calls, &sample)?
        {
            return Ok(failed);
        }
        Ok(verdict)
    }
}

/// A `static` then can't carry a hidden input into a public report, and the public verdicts are those of a
/// student's copy.
fn public_first<'a, 'k>(checks: &'a [CheckPlan<'k>]) -> Vec<&'a CheckPlan<'k>> {
    let mut order: Vec<&CheckPlan> = checks.iter().collect();
    order.sort_by_key(|plan| plan.check.hidden);
    order
}

fn reason_to_skip(check: &Check, earlier: &BTreeMap<&str, Verdict>, runner: &CaseRunner) -> Option<String> {
    let stops = earlier.values().filter_map(|verdict| verdict.finding()?.stop.as_ref());
    let slow_stops = stops.filter(|stop| Stop::is_slow(stop)).count();
    // Code that has answered some call may be slow on one extreme input only, so it gets another chance.
    if slow_stops >= MOST_SLOW_STOPS || (slow_stops > 0 && !runner.has_answered) {
        return Some("Not run, because an earlier call had to be stopped.".to_owned());
    }
    let has_passed = |id: &String| earlier.get(id.as_str()).is_some_and(Verdict::is_pass);
    let needed = check.needs.iter().find(|id| !has_passed(id))?;
    Some(format!("Not run: it counts once `{needed}` passes."))
}
