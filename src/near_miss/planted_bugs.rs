//! Counts the planted bugs that are left. The count is exact if the function passes once they are undone.

use super::candidates::namesake;
use super::edits::{self, ChangedLine};
use super::trials::Trials;
use super::wanted::Wanted;
use crate::build::Variant;
use crate::course::PlantedBug;
use crate::error::Result;
use crate::judge::{Judge, Verdict};
use crate::score::{Bugs, PartEvidence};
use crate::{result, rules};

/// With more changed lines than this, there are too many sets of them to try.
const MOST_CHANGED_LINES: usize = 5;

/// One guess at what is still wrong: the bugs whose code is there, and these whose line was changed.
struct Guess<'a> {
    changed: Vec<&'a PlantedBug>,
    /// The file with all of those bugs undone.
    file: String,
}

/// If the count is not exact, `wanted` is left ready for the search for one more small error.
pub(super) fn count<'a>(
    judge: &Judge,
    evidence: &PartEvidence<'a>,
    wanted: &mut Wanted,
    is_cut_short: &mut bool,
) -> Result<Bugs<'a>> {
    let part = evidence.part;
    let text = &judge.built.draft.working[&part.file];
    let left = rules::remaining_faults(part, text);
    let gone: Vec<_> =
        part.bugs.iter().filter(|bug| !left.iter().any(|it| std::ptr::eq(*it, *bug))).collect();

    let mut bugs = Bugs { left: left.len(), is_exact: false, behind_failure: None, other_error: None };
    let own = wanted.bodies.first().filter(|body| body.name == part.id);
    let Some((own, without_bugs)) = own.zip(edits::without_bugs(text, &part.id, &left)) else {
        wanted.bodies.clear();
        return Ok(bugs);
    };
    let skeleton = judge.kata.text("skeleton", &part.file).unwrap_or_default();
    let guesses = guesses(&without_bugs, &part.id, skeleton, &gone);
    if !left.is_empty() || guesses.len() > 1 {
        // Each bug gets a variant that undoes only that one, and each guess gets one.
        let mut variants = Vec::new();
        let mut add_variant = |file: &str| {
            variants.push(Variant { of: own, text: namesake(own, file).unwrap_or(own.clone()).text });
            variants.len() - 1
        };
        let undo = |bug| Some((add_variant(&edits::without_bugs(text, &part.id, &[bug])?), bug));
        let mut undone: Vec<(usize, &PlantedBug)> = left.iter().copied().filter_map(undo).collect();
        let mut guesses: Vec<_> = guesses.iter().map(|guess| (add_variant(&guess.file), guess)).collect();
        let trials = Trials::build(judge, &variants, std::slice::from_ref(wanted))?;
        undone.retain(|(variant, _)| trials.compiles(*variant));
        guesses.retain(|(variant, _)| trials.compiles(*variant));
        *is_cut_short |= trials.is_cut_short();

        // A report shows a broken rule first.
        let shows_a_case = evidence.breaches.is_empty();
        let cause = if shows_a_case { cause_of_failure(&trials, &undone, wanted)? } else { None };
        bugs.behind_failure = cause.or(left.first().copied());
        for (variant, guess) in guesses {
            if trials.passes(variant, wanted.checks(), None)? {
                bugs.is_exact = true;
                bugs.left += guess.changed.len();
                // If no bug that is as it was planted plays a part in this failure, a changed one does.
                bugs.behind_failure = cause.or(guess.changed.first().copied()).or(bugs.behind_failure);
                return Ok(bugs);
            }
        }
    }
    bugs.left += 1;
    wanted.without_bugs = Some(without_bugs);
    Ok(bugs)
}

/// Each set of the changed lines, the smallest first, so that a line which is right in another way is not counted.
fn guesses<'a>(file: &str, function: &str, skeleton: &str, gone: &[&'a PlantedBug]) -> Vec<Guess<'a>> {
    let mut guesses = vec![Guess { changed: Vec::new(), file: file.to_owned() }];
    let lines = gone.iter().filter_map(|bug| Some((*bug, ChangedLine::of(file, function, skeleton, bug)?)));
    for (bug, line) in lines.take(MOST_CHANGED_LINES) {
        let with_this_too = |guess: &Guess<'a>| Guess {
            changed: [&guess.changed[..], &[bug]].concat(),
            file: line.restored_in(&guess.file),
        };
        let more: Vec<Guess> = guesses.iter().map(with_this_too).collect();
        guesses.extend(more);
    }
    guesses.sort_by_key(|guess| guess.changed.len());
    guesses
}

/// The bug whose variant makes the case on the student's screen pass, or else changes what the code does in it.
fn cause_of_failure<'a>(
    trials: &Trials,
    undone: &[(usize, &'a PlantedBug)],
    wanted: &Wanted,
) -> Result<Option<&'a PlantedBug>> {
    let public = wanted.failing.iter().filter(|ran| !ran.check.hidden);
    let public = public.filter_map(|ran| Some((ran, ran.verdict.finding()?)));
    let Some((ran, finding)) = result::first_to_show(public, |(_, it)| (&it.failure, &it.chart)) else {
        return Ok(None);
    };
    let shown = ran.case_of(Some(finding));
    let unchanged = trials.try_case(None, shown, None)?;
    let symptom = |verdict: &Verdict| verdict.finding().map(|finding| finding.symptom.clone());
    let mut changes_the_result = None;
    for &(variant, bug) in undone {
        let verdict = trials.try_case(Some(variant), shown, None)?;
        if verdict.is_pass() {
            return Ok(Some(bug));
        }
        if symptom(&verdict) != symptom(&unchanged) {
            changes_the_result.get_or_insert(bug);
        }
    }
    Ok(changes_the_result)
}
