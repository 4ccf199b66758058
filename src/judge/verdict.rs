//! What judging finds out about a check, and about a part.

use super::stops;
use crate::course::Symptom;
use crate::result::{Chart, Failure};
use crate::sandbox::Stop;
use crate::wire::Halt;
use std::collections::{BTreeMap, BTreeSet};

/// The outcome of one check.
#[derive(Clone)]
pub enum Verdict {
    Passed { picture: Option<Chart> },
    Failed(Box<Finding>),
    Skipped { why: String },
}

/// How a check failed.
#[derive(Clone)]
pub struct Finding {
    pub failure: Failure,
    pub chart: Option<Chart>,
    pub symptom: Symptom,
    /// Why the check's last call gave no answer, if it gave none.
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

/// A part's behaviour, and what else came to light while it ran.
pub(crate) struct Judged {
    pub behaviour: Behaviour,
    pub notes: Vec<String>,
    /// The replaced bodies that it reached, by their positions among the draft's rejected code.
    pub broken_bodies: BTreeSet<usize>,
    /// The number of the planned case that a failure shows, by the id of its check.
    pub failed_cases: BTreeMap<String, usize>,
}

impl Verdict {
    pub(super) const PASSED: Verdict = Verdict::Passed { picture: None };

    pub(super) fn failed(failure: Failure, symptom: Symptom, stop: Option<Stop>) -> Verdict {
        Verdict::Failed(Box::new(Finding { failure, chart: None, symptom, stop }))
    }

    pub(crate) fn is_pass(&self) -> bool {
        matches!(self, Verdict::Passed { .. })
    }

    pub(crate) fn finding(&self) -> Option<&Finding> {
        match self {
            Verdict::Failed(finding) => Some(finding),
            _ => None,
        }
    }
}

impl Finding {
    pub(crate) fn reached_todo(&self) -> bool {
        matches!(&self.stop, Some(Stop::Halted(Halt::Panicked { message, .. })) if stops::is_todo(message))
    }

    pub(crate) fn reached_broken_body(&self) -> bool {
        self.stop.as_ref().and_then(stops::broken_body).is_some()
    }
}

impl Behaviour {
    /// One for each check: `None` where it did not fail.
    pub fn findings(&self) -> impl Iterator<Item = Option<&Finding>> {
        self.verdicts.iter().map(Verdict::finding)
    }

    pub fn passes(&self) -> bool {
        self.verdicts.iter().all(Verdict::is_pass)
    }
}

/// The verdict of a check, and the number of the planned case that its failure shows.
pub(super) struct CheckResult {
    pub verdict: Verdict,
    pub failed_case: Option<usize>,
}

impl From<Verdict> for CheckResult {
    fn from(verdict: Verdict) -> CheckResult {
        CheckResult { verdict, failed_case: None }
    }
}
