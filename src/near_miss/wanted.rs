//! What a search for an edit is to achieve: which code it may change, and which checks must then pass.

use crate::course::{Check, CheckId};
use crate::judge::{Finding, Judge, Judged, Verdict, Wording};
use crate::syntax::Body;

/// A check that was run on the student's code.
#[derive(Clone, Copy)]
pub(super) struct Ran<'a> {
    pub judged: &'a Judged<'a>,
    pub check: &'a Check,
    pub verdict: &'a Verdict,
}

/// One case of a check, or all of a check that has none.
#[derive(Clone, Copy)]
pub(super) struct Case<'a> {
    pub of: Ran<'a>,
    pub number: Option<usize>,
}

pub(super) struct Wanted<'a> {
    /// The functions that may be edited.
    pub bodies: Vec<Body>,
    /// The checks that the edit must repair.
    pub failing: Vec<Ran<'a>>,
    /// Those that may fail for another function's sake. They get credit too, if the edit repairs them.
    pub also_failing: Vec<Ran<'a>>,
    /// Those that it must not break.
    pub passing: Vec<Ran<'a>>,
    /// A quick case that fails. It rules most edits out.
    pub first_case: Case<'a>,
    /// Forgives the output, if its wording is off as well.
    pub wording: Option<Wording>,
    /// The part's file with its planted bugs undone. The edits then start from that, and only in the part's function.
    pub without_bugs: Option<String>,
}

impl<'a> Ran<'a> {
    /// The checks of a part that run its code.
    pub fn all_of(judged: &'a Judged<'a>) -> impl Iterator<Item = Ran<'a>> {
        let verdicts = judged.verdicts.iter().filter(|(check, _)| check.runs_code());
        verdicts.map(move |(check, verdict)| Ran { judged, check, verdict })
    }

    pub fn id(&self) -> CheckId {
        CheckId::of(self.judged.part, self.check)
    }

    /// The case that a failure of this check shows.
    pub fn case_of(self, finding: Option<&Finding>) -> Case<'a> {
        Case { of: self, number: finding.and_then(|finding| finding.case) }
    }
}

impl<'a> Wanted<'a> {
    /// `None` if no check has failed.
    pub fn new(
        judge: &Judge,
        bodies: Vec<Body>,
        mut failing: Vec<Ran<'a>>,
        passing: Vec<Ran<'a>>,
    ) -> Option<Wanted<'a>> {
        failing.sort_by_key(|ran| ran.verdict.finding().is_none());
        let calls = |case: &Case| {
            let cases = judge.answers.cases(case.of.judged.part, case.of.check).ok()?;
            Some(cases.get(case.number?)?.case.times)
        };
        let cases = failing.iter().filter_map(|ran| Some(ran.case_of(Some(ran.verdict.finding()?))));
        let first_case = cases.min_by_key(|case| calls(case).unwrap_or(1))?;
        Some(Wanted {
            bodies,
            failing,
            also_failing: Vec::new(),
            passing,
            first_case,
            wording: None,
            without_bugs: None,
        })
    }

    pub fn checks(&self) -> impl Iterator<Item = Ran<'a>> {
        self.failing.iter().chain(&self.passing).copied()
    }
}
