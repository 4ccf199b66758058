//! Judges single checks again: on a variant of the code, or with small differences in the output forgiven.

use super::part::Judge;
use super::runner::CaseRunner;
use super::verdict::{Judged, Verdict};
use super::wording::Wording;
use crate::course::{Action, Check, Part};
use crate::error::Result;
use std::collections::BTreeSet;

/// A check, or one case of it.
#[derive(Clone, Copy)]
pub(crate) struct Retry<'a> {
    pub plan: &'a Check,
    pub only_case: Option<usize>,
}

impl<'a> Retry<'a> {
    /// The checks of a part that run its code, with those that failed first.
    pub fn all(part: &'a Part, judged: &Judged) -> Vec<Retry<'a>> {
        let mut checks: Vec<(&Check, &Verdict)> =
            part.checks.iter().zip(&judged.behaviour.verdicts).collect();
        checks.retain(|(plan, _)| !is_lint(plan));
        checks.sort_by_key(|(_, verdict)| verdict.finding().is_none());
        checks.into_iter().map(|(plan, _)| Retry { plan, only_case: None }).collect()
    }

    /// The case that a failed check shows. For a check without cases, that check.
    pub fn failed_case(plan: &'a Check, judged: &Judged) -> Retry<'a> {
        Retry { plan, only_case: judged.failed_cases.get(&plan.id).copied() }
    }
}

pub(crate) fn is_lint(plan: &Check) -> bool {
    matches!(plan.action, Action::Lint(_))
}

impl Judge<'_> {
    /// The verdict of one check, in a fresh process and whatever other checks it needs.
    pub(crate) fn retry(&self, part: &Part, sound: &BTreeSet<String>, retry: Retry) -> Result<Verdict> {
        let check = retry.plan;
        let hidden_permissions = self.permissions.for_hidden_checks();
        let apart = self.for_hidden_checks(&hidden_permissions).filter(|_| check.hidden);
        let judge = apart.as_ref().unwrap_or(self);
        match &check.action {
            Action::Calls(calls) => {
                let mut planned = self.answers.cases(part, check)?;
                if let Some(case) = retry.only_case {
                    planned = &planned[case..=case];
                }
                let mut runner = CaseRunner::new(self.programs, judge.program, self.seed, part, sound);
                runner.permit(judge.permissions.clone(), self.seed);
                Ok(judge.calls(&mut runner, calls, planned)?.verdict)
            }
            _ => judge.package()?.check(check, &mut None),
        }
    }

    /// How many calls a retry makes.
    pub(crate) fn cost(&self, part: &Part, retry: Retry) -> u32 {
        let Ok(planned) = self.answers.cases(part, retry.plan) else { return 1 };
        retry.only_case.map_or(1, |case| planned[case].case.times)
    }

    /// `None` if no check of the part compares what it prints.
    pub(crate) fn wording(&self, part: &Part) -> Option<Wording> {
        let cases = part.calls().flat_map(|(check, _)| self.answers.cases(part, check).unwrap_or_default());
        let transcripts = cases.filter_map(|planned| planned.transcript.as_ref());
        let lines: BTreeSet<&str> = transcripts.flat_map(|transcript| transcript.lines()).collect();
        let runs_program = |plan: &Check| matches!(plan.action, Action::Program(_));
        if lines.is_empty() && !part.checks.iter().any(runs_program) {
            return None;
        }
        Some(Wording::with_lines(lines.into_iter().map(str::to_owned).collect()))
    }
}
