//! What judging finds out about a check, and about a part.

use super::signs::Sign;
use super::stops;
use crate::course::{Check, Part, Subject, Symptom};
use crate::result::{Chart, Failure, Remark};
use crate::sandbox::Stop;
use crate::wire::{Halt, Value};
use std::collections::BTreeSet;

/// The outcome of one check.
pub(crate) enum Verdict {
    Passed { picture: Option<Chart> },
    Failed(Box<Finding>),
    Skipped { why: String },
}

/// How a check failed.
pub(crate) struct Finding {
    pub failure: Failure,
    /// The failure with what was found out only to explain it. No score depends on that.
    pub explained: Option<Failure>,
    pub symptom: Symptom,
    pub chart: Option<Chart>,
    /// Why the check's last call gave no answer, if it gave none.
    pub stop: Option<Stop>,
    /// The number of the case, or of the program's run, that the failure shows.
    pub case: Option<usize>,
    /// The answer that it shows. A repeated case has many.
    pub answer: Option<Value>,
    /// The compiler's warnings about the code that failed.
    pub warnings: Vec<Remark>,
    /// The same check passed in another run.
    pub is_race: bool,
    /// How many of the check's cases fail.
    pub failing_cases: usize,
}

/// A part whose checks were run, whatever the rules say of it.
pub(crate) struct Judged<'a> {
    pub part: &'a Part,
    /// The student's own helpers that it was run with. The others had stand-ins.
    pub passing_helpers: BTreeSet<String>,
    /// In the order of the kata.
    pub verdicts: Vec<(&'a Check, Verdict)>,
    /// It passed, and printed nothing unasked, so its callers can be judged with it.
    pub can_stand_in: bool,
    pub notes: Vec<String>,
    /// The replaced bodies that it reached, by their numbers among the draft's rejected code.
    pub broken_bodies: BTreeSet<usize>,
}

impl Verdict {
    pub const PASSED: Verdict = Verdict::Passed { picture: None };

    pub fn is_pass(&self) -> bool {
        matches!(self, Verdict::Passed { .. })
    }

    pub fn finding(&self) -> Option<&Finding> {
        match self {
            Verdict::Failed(finding) => Some(finding),
            _ => None,
        }
    }
}

impl From<Finding> for Verdict {
    fn from(finding: Finding) -> Verdict {
        Verdict::Failed(Box::new(finding))
    }
}

impl Finding {
    pub(super) fn new(failure: Failure, symptom: Symptom) -> Finding {
        Finding {
            failure,
            explained: None,
            symptom,
            chart: None,
            stop: None,
            case: None,
            answer: None,
            warnings: Vec::new(),
            is_race: false,
            failing_cases: 1,
        }
    }

    /// The failure as a student sees it.
    pub fn shown(&self) -> &Failure {
        self.explained.as_ref().unwrap_or(&self.failure)
    }

    pub fn of_own_tests(failure: Failure) -> Finding {
        Finding::new(failure, Sign::Uncaught(Vec::new()).symptom())
    }

    /// For code that gave no answer.
    pub(super) fn stopped(failure: Failure, stop: Stop) -> Finding {
        let sign = Sign::Stopped { stop: stop.clone(), transcript: String::new() };
        Finding { stop: Some(stop), ..Finding::new(failure, sign.symptom()) }
    }

    /// Whether the code had to be stopped by the clock.
    pub fn is_slow(&self) -> bool {
        self.stop.as_ref().is_some_and(Stop::is_slow)
    }

    /// Whether all that is wrong is that a call ran out of time, after others had the right answer.
    pub fn is_only_slow(&self) -> bool {
        self.stop == Some(Stop::Endless) && self.case.is_some() && self.answer.is_none()
    }

    pub fn reached_todo(&self) -> bool {
        matches!(&self.stop, Some(Stop::Halted(Halt::Panicked { message, .. })) if stops::is_todo(message))
    }

    /// Whether the check fails because some code does not compile.
    pub fn is_compile_error(&self) -> bool {
        self.reached_broken_body() || self.symptom == Sign::DoesNotCompile.symptom()
    }

    pub fn reached_broken_body(&self) -> bool {
        self.stop.as_ref().and_then(stops::broken_body).is_some()
    }
}

impl<'a> Judged<'a> {
    /// The checks that fail.
    pub fn findings(&self) -> impl Iterator<Item = (&'a Check, &Finding)> + Clone {
        self.verdicts.iter().filter_map(|(check, verdict)| Some((*check, verdict.finding()?)))
    }

    /// Whether each of a package's checks stops at a `todo!()`.
    pub fn is_unwritten(&self) -> bool {
        let is_todo = |verdict: &Verdict| verdict.finding().is_some_and(Finding::reached_todo);
        self.part.subject == Subject::AllCode && self.verdicts.iter().all(|(_, verdict)| is_todo(verdict))
    }

    pub fn passes(&self) -> bool {
        self.verdicts.iter().all(|(_, verdict)| verdict.is_pass())
    }
}
