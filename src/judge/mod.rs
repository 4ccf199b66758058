//! The **judge** stage: compares what a probe did with what it should have done.
//!
//! All of it runs in the grader or in the kata's own programs, never beside student code.

mod blockers;
mod cases;
mod distribution;
mod examiner;
mod key;
mod mistakes;
mod old_rand;
mod rig;
mod stops;
mod student_tests;

pub use blockers::{Blocker, blocker, left_out};
pub use key::{ANSWERS_FILE, Key};
pub use mistakes::{Symptoms, recognise};
pub use student_tests::tests_of;

use crate::build::TestFunction;
use crate::course::{Check, Kind, Part, Subject, Symptom};
use crate::error::Result;
use crate::read::Submission;
use crate::result::{Chart, Failure};
use crate::run::{Program, Stop};
use rig::Rig;
use std::collections::BTreeSet;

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

impl Hearing<'_> {
    /// `sound` names the student's functions that may stand in for themselves.
    pub fn judge(&self, part: &Part, sound: &BTreeSet<String>, tests: &[TestFunction]) -> Result<Behaviour> {
        let mut rig = Rig::new(self.key, self.program, self.seed, part, sound);
        if let Subject::Tests { of } = &part.subject {
            return Ok(Behaviour {
                verdicts: student_tests::judge(self, &mut rig, part, of, tests)?,
                can_stand_in: false,
            });
        }
        let record = self.key.record(self.seed)?;
        let mut verdicts: Vec<Verdict> = Vec::new();
        for check in &part.checks {
            let verdict = match reason_to_skip(part, check, &verdicts) {
                Some(why) => Verdict::Skipped { why },
                None => {
                    let planned = record.cases(part, check)?;
                    let played = rig.play(&part.id, check, planned)?;
                    match (cases::judge(self, &mut rig, part, check, planned, &played)?, &check.kind) {
                        (Some(finding), _) => Verdict::Failed(Box::new(finding)),
                        (None, Kind::Distribution { tally, picture }) => {
                            distribution::judge(&mut rig, part, (tally, *picture), planned, played)?
                        }
                        (None, _) => Verdict::Passed { picture: None },
                    }
                }
            };
            verdicts.push(verdict);
        }
        let behaviour = Behaviour { verdicts, can_stand_in: false };
        Ok(Behaviour { can_stand_in: behaviour.passes() && !rig.heard_stray_output, ..behaviour })
    }
}

fn reason_to_skip(part: &Part, check: &Check, earlier: &[Verdict]) -> Option<String> {
    part.checks.iter().zip(earlier).find_map(|(other, verdict)| match verdict {
        Verdict::Failed(finding) if finding.stop.as_ref().is_some_and(Stop::is_slow) => {
            Some("Not run, because an earlier call had to be stopped.".to_owned())
        }
        Verdict::Failed(_) | Verdict::Skipped { .. } if check.needs.contains(&other.id) => {
            Some(format!("Not run: it counts once `{}` passes.", other.id))
        }
        _ => None,
    })
}
