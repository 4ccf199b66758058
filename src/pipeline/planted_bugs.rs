//! Counts the planted bugs that are left. The count is exact if the function passes once they are undone.

use super::candidates::Wanted;
use super::examination::Examination;
use super::trials::{RanPart, Trials};
use crate::build::Variant;
use crate::course::plan::BugPlan;
use crate::edits::{self, Body};
use crate::error::Result;
use crate::judging::Verdict;
use crate::result::{Grade, PartGrade};
use crate::rules;
use crate::score::Bugs;
use crate::syntax;
use ra_ap_syntax::AstNode;

/// The variant without any of the bugs. Each one after it is without one bug.
const ALL_UNDONE: usize = 0;

/// If the count is not exact, `search` is left ready to look for one more small error.
pub(super) fn count<'a>(
    examination: Examination,
    grade: &Grade,
    part: &RanPart<'a>,
    search: &mut Wanted,
) -> Result<Bugs<'a>> {
    let file = examination.key.kata.file_of(part.plan.part);
    let text = &examination.built.draft.working[file];
    let present = rules::remaining_faults(part.plan.part, text);
    let mut left: Vec<&BugPlan> = part.plan.bugs.iter().collect();
    left.retain(|plan| present.iter().any(|bug| std::ptr::eq(*bug, plan.bug)));

    let mut bugs = Bugs { left: left.len(), is_exact: false, behind_failure: None, other_error: None };
    let own = search.bodies.first().filter(|body| body.name == part.id());
    let Some((own, without_bugs)) = own.zip(edits::without_bugs(text, part.id(), &left)) else {
        search.bodies.clear();
        return Ok(bugs);
    };
    if !left.is_empty() {
        let one_undone = left.iter().filter_map(|bug| edits::without_bugs(text, part.id(), &[bug]));
        let files = std::iter::once(without_bugs.clone()).chain(one_undone);
        let variants: Vec<Variant> =
            files.map(|file| Variant { of: own, text: body_text(own, &file) }).collect();
        let trials = Trials::build(examination, 0, &variants, &search.bodies)?;
        bugs.is_exact = trials.passes(ALL_UNDONE, part)?;
        let cause = cause_of_failure(&trials, part, grade.part(part.id()))?;
        bugs.behind_failure =
            cause.and_then(|variant| left.get(variant - 1)).or(left.first()).map(|it| it.bug);
    }
    if !bugs.is_exact {
        bugs.left += 1;
        search.without_bugs = Some(without_bugs);
    }
    Ok(bugs)
}

fn body_text(own: &Body, file: &str) -> String {
    let body = syntax::function(&syntax::parse(file), &own.name).and_then(|function| function.body());
    body.map_or(own.text.clone(), |body| body.syntax().to_string())
}

/// The variant whose one fix makes the case on screen pass, or else changes what the code does in it.
fn cause_of_failure(trials: &Trials, part: &RanPart, grade: Option<&PartGrade>) -> Result<Option<usize>> {
    let Some(mut seen) = grade.cloned() else { return Ok(None) };
    seen.redact();
    let Some(shown) = seen.next_check() else { return Ok(None) };
    let Some(case) = part.failed_cases().find(|case| case.plan.check.id == shown.id) else { return Ok(None) };
    // No variant has this number, so the code runs as it is.
    let unchanged = trials.try_case(usize::MAX, part, case)?;
    let symptom = |verdict: &Verdict| verdict.finding().map(|finding| finding.symptom.clone());
    let mut changes_the_result = None;
    for &variant in trials.kept.iter().filter(|variant| **variant != ALL_UNDONE) {
        let verdict = trials.try_case(variant, part, case)?;
        if verdict.is_pass() {
            return Ok(Some(variant));
        }
        if symptom(&verdict) != symptom(&unchanged) {
            changes_the_result.get_or_insert(variant);
        }
    }
    Ok(changes_the_result)
}
