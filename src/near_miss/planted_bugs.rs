//! Counts the planted bugs that are left. The count is exact if the function passes once they are undone.

use super::candidates::Wanted;
use super::edits::{self, ChangedLine};
use super::trials::{RanPart, Trials};
use crate::build::Variant;
use crate::course::PlantedBug;
use crate::error::Result;
use crate::judge::Verdict;
use crate::judge::examination::Examination;
use crate::result::{Grade, PartGrade};
use crate::rules;
use crate::score::Bugs;
use crate::syntax::{self, Body};
use ra_ap_syntax::AstNode;

/// With more changed lines than this, there are too many sets of them to try.
const MOST_CHANGED_LINES: usize = 5;

/// One guess at what is still wrong: the bugs whose code is there, and these whose line was changed.
struct Guess<'a> {
    changed: Vec<&'a PlantedBug>,
    /// The file with all of those bugs undone.
    file: String,
}

/// If the count is not exact, `search` is left ready to look for one more small error.
pub(super) fn count<'a>(
    examination: Examination,
    grade: &Grade,
    part: &RanPart<'a>,
    search: &mut Wanted,
) -> Result<Bugs<'a>> {
    let kata = examination.key.kata;
    let file = part.plan.file.as_str();
    let text = &examination.built.draft.working[file];
    let present = rules::remaining_faults(part.plan, text);
    let (left, gone): (Vec<&PlantedBug>, Vec<&PlantedBug>) =
        part.plan.bugs.iter().partition(|plan| present.iter().any(|bug| std::ptr::eq(*bug, *plan)));

    let mut bugs = Bugs { left: left.len(), is_exact: false, behind_failure: None, other_error: None };
    let own = search.bodies.first().filter(|body| body.name == part.id());
    let Some((own, without_bugs)) = own.zip(edits::without_bugs(text, part.id(), &left)) else {
        search.bodies.clear();
        return Ok(bugs);
    };
    let guesses = guesses(&without_bugs, part.id(), kata.text("skeleton", file).unwrap_or_default(), &gone);
    if !left.is_empty() || guesses.len() > 1 {
        // First a variant for each bug that undoes only that one, and then one for each guess.
        let one_undone = left.iter().filter_map(|bug| edits::without_bugs(text, part.id(), &[bug]));
        let files = one_undone.chain(guesses.iter().map(|guess| guess.file.clone()));
        let variants: Vec<Variant> =
            files.map(|file| Variant { of: own, text: body_text(own, &file) }).collect();
        let trials = Trials::build(examination, 0, &variants, &search.bodies)?;
        let cause = cause_of_failure(&trials, left.len(), part, grade.part(part.id()))?;
        bugs.behind_failure = left.get(cause.unwrap_or(0)).copied();
        for (number, guess) in guesses.iter().enumerate() {
            if trials.passes(left.len() + number, part)? {
                bugs.is_exact = true;
                bugs.left += guess.changed.len();
                // No bug that is as it was planted plays a part in this failure, so a changed one does.
                if let (None, Some(changed)) = (cause, guess.changed.first()) {
                    bugs.behind_failure = Some(changed);
                }
                return Ok(bugs);
            }
        }
    }
    bugs.left += 1;
    search.without_bugs = Some(without_bugs);
    Ok(bugs)
}

/// Each set of the changed lines, the smallest first, so that a line which is right in another way is not counted.
fn guesses<'a>(file: &str, function: &str, skeleton: &str, gone: &[&'a PlantedBug]) -> Vec<Guess<'a>> {
    let mut guesses = vec![Guess { changed: Vec::new(), file: file.to_owned() }];
    let lines =
        gone.iter().filter_map(|plan| Some((*plan, ChangedLine::of(file, function, skeleton, plan)?)));
    for (plan, line) in lines.take(MOST_CHANGED_LINES) {
        let with_this_too = |guess: &Guess<'a>| Guess {
            changed: [&guess.changed[..], &[plan]].concat(),
            file: line.restored_in(&guess.file),
        };
        let more: Vec<Guess> = guesses.iter().map(with_this_too).collect();
        guesses.extend(more);
    }
    guesses.sort_by_key(|guess| guess.changed.len());
    guesses
}

fn body_text(own: &Body, file: &str) -> String {
    let body = syntax::function(&syntax::parse(file), &own.name).and_then(|function| function.body());
    body.map_or(own.text.clone(), |body| body.syntax().to_string())
}

/// Of the first variants, one for each of the `bugs`: the one whose fix makes the case on screen pass, or else changes what the code does in it.
fn cause_of_failure(
    trials: &Trials,
    bugs: usize,
    part: &RanPart,
    grade: Option<&PartGrade>,
) -> Result<Option<usize>> {
    let Some(mut seen) = grade.cloned() else { return Ok(None) };
    seen.redact();
    let Some(shown) = seen.next_check() else { return Ok(None) };
    let Some(case) = part.failed_cases().find(|case| case.plan.id == shown.id) else { return Ok(None) };
    // No variant has this number, so the code runs as it is.
    let unchanged = trials.try_case(usize::MAX, part, case)?;
    let symptom = |verdict: &Verdict| verdict.finding().map(|finding| finding.symptom.clone());
    let mut changes_the_result = None;
    for &variant in trials.kept.iter().filter(|variant| **variant < bugs) {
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
