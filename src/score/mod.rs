//! The **score** stage: makes the grade from the evidence, once. Nothing else adds or takes points.

mod credit;
mod deductions;
mod distance;
mod evidence;
mod part;

pub(crate) use credit::{Credits, adds_work};
pub(crate) use distance::{Bugs, Distance, Near, NearMisses, Slip};
pub(crate) use evidence::{Evidence, PartEvidence, Symptoms};

use crate::build::Built;
use crate::judge::Judge;
use crate::result::{GRADER_VERSION, Grade, Hold, PartGrade, PartStatus};
use crate::text::{counted, rounded};
use credit::Unearned;
use std::collections::BTreeMap;

const SEARCH_CUT_SHORT: &str = "The grader could not try every small change to this code, because the compiler \
    reached its limits. A part that fails may deserve more points.";

/// The grade by the checks and the rules alone.
pub(crate) fn by_checks(judge: &Judge, evidence: &Evidence) -> Grade {
    grade(judge, evidence, &NearMisses::default(), &Credits::default())
}

pub(crate) fn grade(
    judge: &Judge,
    evidence: &Evidence,
    near_misses: &NearMisses,
    credits: &Credits,
) -> Grade {
    let Judge { kata, submission, built, .. } = *judge;
    let mut parts: Vec<PartGrade> = Vec::new();
    for part in &evidence.parts {
        parts.push(part::grade(judge, part, near_misses, credits));
    }
    let ran: Vec<_> = evidence.judged().map(|judged| judged.part).collect();
    let mut deductions = deductions::for_repairs(kata, submission, &built.draft, &ran);
    if let (Some(price), Some(package)) = (&kata.lint_price, &built.package) {
        deductions.extend(deductions::for_lints(price, package));
    }
    if parts.iter().all(|part| part.extra || part.status != PartStatus::Fail) {
        deductions.extend(built.package.as_ref().and_then(deductions::for_denied_lint));
    }
    let earned: f64 = parts.iter().map(|part| part.score).sum();
    let deducted: f64 = deductions.iter().map(|deduction| deduction.points).sum();

    let mut doubts = evidence.changed_tests.clone();
    if near_misses.is_cut_short {
        doubts.push(SEARCH_CUT_SHORT.to_owned());
    }
    let mut notes = [&submission.notes[..], &built.draft.notes, &doubts, &evidence.notes].concat();
    notes.extend(notes_on_unearned_points(evidence, credits));
    notes.extend(note_on_withheld_checks(evidence));
    doubts.splice(0..0, submission.doubts.iter().map(ToString::to_string));
    Grade {
        format: Grade::FORMAT,
        kata: kata.id.clone(),
        seed: judge.seed,
        score: rounded((earned - deducted).max(0.0)),
        max: rounded(parts.iter().filter(|part| !part.extra).map(|part| part.max).sum()),
        submission: submission.hash.clone(),
        revision: judge.key.revision.clone(),
        grader: GRADER_VERSION.to_owned(),
        parts,
        deductions,
        notes,
        doubts,
        holds: holds(built, evidence),
        has_compile_error: built
            .draft
            .rejected
            .iter()
            .any(|it| !it.unit.is_test && submission.sources.contains_key(&it.unit.file)),
    }
}

fn holds(built: &Built, evidence: &Evidence) -> Vec<Hold> {
    let mut holds = Vec::new();
    if evidence.judged().flat_map(|judged| judged.findings()).any(|(_, finding)| finding.is_race) {
        holds.push(Hold::Race);
    }
    if [built].into_iter().chain(built.second.as_deref()).any(|it| it.draft.met_compiler_limit) {
        holds.push(Hold::CompilerLimit);
    }
    if !evidence.changed_tests.is_empty() {
        holds.push(Hold::ChangedTest);
    }
    holds
}

/// One note for each reason why checks that pass have not earned all their points.
fn notes_on_unearned_points(evidence: &Evidence, credits: &Credits) -> Vec<String> {
    let mut counts = BTreeMap::new();
    for part in evidence.parts.iter().map(|it| it.part) {
        for why in part.checks.iter().filter_map(|check| credits.get(part, check)?.unearned.as_ref()) {
            *counts.entry(why).or_insert(0) += 1;
        }
    }
    let note = |(why, count): (&Unearned, usize)| {
        format!(
            "{} {}, but {}",
            counted(count, "check"),
            if count == 1 { "passes" } else { "pass" },
            why.words()
        )
    };
    counts.into_iter().map(note).collect()
}

/// For a student's copy of a kata that has hidden checks.
fn note_on_withheld_checks(evidence: &Evidence) -> Option<String> {
    let parts = evidence.parts.iter().map(|it| it.part);
    if parts.clone().all(|part| part.withheld_weight == 0.0) {
        return None;
    }
    let withheld = counted(rounded(parts.map(|part| part.points - part.public_points()).sum()), "point");
    Some(format!("This copy does not have the hidden checks, which are worth {withheld} more."))
}
