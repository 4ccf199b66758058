//! The **judge** stage: compares what a probe did with what it should have done.
//!
//! All of it runs in the grader or in the kata's own programs, never beside student code.

mod blockers;
mod cases;
mod closeness;
mod distribution;
mod examiner;
mod key;
mod mistakes;
mod old_mistakes;
mod old_rand;
mod replay;
mod rig;
mod signs;
mod stops;
mod student_tests;

pub use blockers::{Blocker, blocker, left_out};
pub use key::{ANSWERS_FILE, Key};
pub(crate) use mistakes::recognise_among;
pub use mistakes::{Symptoms, recognise};
pub(crate) use old_mistakes::known_mistakes;
pub use student_tests::tests_of;

use crate::build::TestFunction;
use crate::course::{Check, Kind, Part, Subject, Symptom};
use crate::error::Result;
use crate::read::Submission;
use crate::result::{Chart, Failure};
use crate::run::{Program, Stop};
use rig::Rig;
use std::collections::{BTreeMap, BTreeSet};

/// One submission's probe, and all that is needed to question it.
#[derive(Clone, Copy)]
pub struct Hearing<'a> {
    pub key: &'a Key<'a>,
    pub submission: &'a Submission,
    pub program: &'a Program,
    pub seed: u64,
}

#[derive(Clone)]
pub enum Verdict {
    Passed { picture: Option<Chart> },
    Failed(Box<Finding>),
    Skipped { why: String },
}

#[derive(Clone)]
pub struct Finding {
    pub failure: Failure,
    pub chart: Option<Chart>,
    pub symptom: Symptom,
    pub stop: Option<Stop>,
}

/// How a part behaves, whatever the rules say of it.
#[derive(Clone)]
pub struct Behaviour {
    /// One for each of the part's checks.
    pub verdicts: Vec<Verdict>,
    /// It passed, and printed nothing unasked, so its callers can be judged with it.
    pub can_stand_in: bool,
}

impl Behaviour {
    pub fn findings(&self) -> impl Iterator<Item = Option<&Finding>> {
        self.verdicts
            .iter()
            .map(|verdict| if let Verdict::Failed(finding) = verdict { Some(&**finding) } else { None })
    }

    pub fn passes(&self) -> bool {
        self.verdicts.iter().all(|verdict| matches!(verdict, Verdict::Passed { .. }))
    }
}

/// After this many calls had to be stopped, a part's other checks are not run. Each stop takes a second or more.
const MOST_SLOW_STOPS: usize = 2;

/// A part's behaviour, and what the student should know of how it was judged.
pub(crate) struct Judged {
    pub behaviour: Behaviour,
    pub notes: Vec<String>,
}

impl Hearing<'_> {
    /// `sound` names the student's functions that may stand in for themselves.
    pub fn judge(&self, part: &Part, sound: &BTreeSet<String>, tests: &[TestFunction]) -> Result<Behaviour> {
        Ok(self.judge_with_notes(part, sound, tests)?.behaviour)
    }

    pub(crate) fn judge_with_notes(
        &self,
        part: &Part,
        sound: &BTreeSet<String>,
        tests: &[TestFunction],
    ) -> Result<Judged> {
        let mut rig = Rig::new(self.key, self.program, self.seed, part, sound);
        let mut notes = Vec::new();
        let behaviour = if let Subject::Tests { of } = &part.subject {
            let verdicts = student_tests::judge(self, &mut rig, part, of, tests, &mut notes)?;
            Behaviour { verdicts, can_stand_in: false }
        } else {
            let verdicts = judge_checks(part, &mut rig, |rig, check| self.judge_check(rig, part, check))?;
            let mut behaviour = Behaviour { verdicts, can_stand_in: false };
            behaviour.can_stand_in = behaviour.passes() && !rig.heard_stray_output;
            behaviour
        };
        Ok(Judged { behaviour, notes })
    }

    fn judge_check(&self, rig: &mut Rig, part: &Part, check: &Check) -> Result<Verdict> {
        let record = self.key.record(self.seed)?;
        let planned = record.cases(part, check)?;
        let played = rig.play(&part.id, check, planned)?;
        if let Some(finding) = cases::judge(self, rig, part, check, planned, &played)? {
            return Ok(Verdict::Failed(Box::new(finding)));
        }
        let sample = replay::sample(self.key.kata, part, planned, &played);
        let verdict = match &check.kind {
            Kind::Distribution { tally, picture } => {
                distribution::judge(rig, part, (tally, *picture), planned, played)?
            }
            _ => Verdict::Passed { picture: None },
        };
        if let (Verdict::Passed { .. }, Some(sample)) = (&verdict, sample)
            && let Some(finding) = replay::judge(rig, part, check, &sample)?
        {
            return Ok(Verdict::Failed(Box::new(finding)));
        }
        Ok(verdict)
    }
}

/// One verdict for each of the part's checks, in their order.
///
/// The public checks run first. A `static` then can't carry a hidden input into a public report, and the public
/// verdicts are those of a student's copy.
fn judge_checks(
    part: &Part,
    rig: &mut Rig,
    mut judge: impl FnMut(&mut Rig, &Check) -> Result<Verdict>,
) -> Result<Vec<Verdict>> {
    let mut order: Vec<&Check> = part.checks.iter().collect();
    order.sort_by_key(|check| check.hidden);
    let mut verdicts: BTreeMap<&str, Verdict> = BTreeMap::new();
    for check in order {
        let verdict = match reason_to_skip(check, &verdicts, rig) {
            Some(why) => Verdict::Skipped { why },
            None => judge(rig, check)?,
        };
        verdicts.insert(&check.id, verdict);
    }
    Ok(part.checks.iter().filter_map(|check| verdicts.remove(check.id.as_str())).collect())
}

fn reason_to_skip(check: &Check, earlier: &BTreeMap<&str, Verdict>, rig: &Rig) -> Option<String> {
    let was_slow = |verdict: &&Verdict| match verdict {
        Verdict::Failed(finding) => finding.stop.as_ref().is_some_and(Stop::is_slow),
        _ => false,
    };
    let slow_stops = earlier.values().filter(was_slow).count();
    // Code that has answered some call may be slow on one extreme input only, so it gets another chance.
    if slow_stops >= MOST_SLOW_STOPS || (slow_stops > 0 && !rig.has_answered) {
        return Some("Not run, because an earlier call had to be stopped.".to_owned());
    }
    let has_passed = |id: &String| matches!(earlier.get(id.as_str()), Some(Verdict::Passed { .. }));
    let needed = check.needs.iter().find(|id| !has_passed(id))?;
    Some(format!("Not run: it counts once `{needed}` passes."))
}
