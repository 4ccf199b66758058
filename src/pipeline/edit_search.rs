//! Looks for one small edit that makes a failing part pass. The search is bounded, and its order is fixed.

use super::examination::Examination;
use super::trials::{RanPart, Trials};
use crate::build::Variant;
use crate::course::Kata;
use crate::edits::{self, Body, SmallEdit, Sort};
use crate::error::Result;
use crate::judging::{self, Retry};
use crate::result::Place;
use crate::syntax::{self, span};
use ra_ap_syntax::{AstNode, SyntaxToken};
use std::collections::BTreeMap;

/// The most edits that are tried for one part, and the most code that one build gets.
const MOST_EDITS: usize = 400;
const MOST_BYTES_A_BUILD: usize = 60 << 10;
const MOST_BUILDS: usize = 6;
/// An edit is of handed-out code if it and this many tokens on each side stand so in the skeleton.
const TOKENS_AROUND: usize = 4;

/// A part to find an edit for.
pub(super) struct Wanted<'a> {
    pub part: &'a RanPart<'a>,
    /// The functions that may be edited.
    pub bodies: Vec<Body>,
    /// The part's file with its planted bugs undone. The edits then start from that, and only in the part's function.
    pub without_bugs: Option<String>,
}

/// One edit to try.
struct Candidate<'a> {
    sort: Sort,
    variant: Variant<'a>,
    place: Option<Place>,
    /// The parts that it may fix. The parts of a package share all their functions.
    parts: Vec<&'a RanPart<'a>>,
}

/// The place of the edit for each part that has one, by the part's id. `ran` is every part that was run.
pub(super) fn search<'a>(
    examination: Examination,
    wanted: &'a [Wanted<'a>],
    ran: &[RanPart],
) -> Result<BTreeMap<&'a str, Option<Place>>> {
    let mut found = BTreeMap::new();
    let mut waiting = candidates(examination, wanted);
    let mut counted: Vec<&Body> = Vec::new();
    for body in wanted.iter().flat_map(|wanted| &wanted.bodies) {
        if !counted.contains(&body) {
            counted.push(body);
        }
    }
    for _ in 0..MOST_BUILDS {
        waiting.retain(|candidate| candidate.parts.iter().any(|part| !found.contains_key(part.id())));
        let batch = next_batch(&mut waiting);
        if batch.is_empty() {
            break;
        }
        let variants: Vec<Variant> = batch.iter().map(|candidate| candidate.variant.clone()).collect();
        let trials = Trials::build(examination, &variants, counted.clone())?;
        for &number in &trials.kept {
            for part in &batch[number].parts {
                if trials.is_exhausted() {
                    return Ok(found);
                }
                if !found.contains_key(part.id()) && fixes(examination, &trials, number, part, ran)? {
                    found.insert(part.id(), batch[number].place.clone());
                }
            }
        }
    }
    Ok(found)
}

/// The edits of all parts, the likeliest sorts first.
fn candidates<'a>(examination: Examination, wanted: &'a [Wanted<'a>]) -> Vec<Candidate<'a>> {
    if examination.key.kata.is_package() {
        let parts: Vec<&RanPart> = wanted.iter().map(|wanted| wanted.part).collect();
        return wanted.first().map(|first| candidates_of(examination, first, &parts)).unwrap_or_default();
    }
    let mut all: Vec<Candidate> =
        wanted.iter().flat_map(|one| candidates_of(examination, one, &[one.part])).collect();
    all.sort_by_key(|candidate| candidate.sort);
    all
}

fn candidates_of<'a>(
    examination: Examination,
    wanted: &'a Wanted,
    parts: &[&'a RanPart<'a>],
) -> Vec<Candidate<'a>> {
    let mut candidates = Vec::new();
    let mut add = |edit: SmallEdit, file: &str, start: &Body, of: &'a Body| {
        let variant = Variant { of, text: edit.applied(start) };
        let place = examination.line_at(&of.file, file, edit.range.start);
        candidates.push(Candidate { sort: edit.sort, variant, place, parts: parts.to_vec() });
    };
    if let (Some(file), Some(own)) = (&wanted.without_bugs, wanted.bodies.first()) {
        let Some(start) = namesake(own, file) else { return Vec::new() };
        for edit in edits::small_edits(file, &start) {
            add(edit, file, &start, own);
        }
    } else {
        for body in &wanted.bodies {
            let file = &examination.built.draft.working[&body.file];
            let handed_out = HandedOut::of(examination.key.kata, body, file);
            for edit in edits::small_edits(file, body).into_iter().filter(|edit| !handed_out.has(edit)) {
                add(edit, file, body, body);
            }
        }
    }
    candidates.sort_by_key(|candidate| candidate.sort);
    candidates.truncate(MOST_EDITS);
    candidates
}

/// The same function in another text of its file.
fn namesake(body: &Body, file: &str) -> Option<Body> {
    Body::of(&body.file, syntax::function(&syntax::parse(file), &body.name)?.syntax())
}

fn next_batch<'a>(waiting: &mut Vec<Candidate<'a>>) -> Vec<Candidate<'a>> {
    let mut bytes = 0;
    let fits = |candidate: &&Candidate| {
        bytes += candidate.variant.text.len();
        bytes <= MOST_BYTES_A_BUILD
    };
    let count = waiting.iter().take_while(fits).count();
    waiting.drain(..count).collect()
}

/// Tries the cheapest failing case first, which rules most edits out.
fn fixes(
    examination: Examination,
    trials: &Trials,
    variant: usize,
    part: &RanPart,
    ran: &[RanPart],
) -> Result<bool> {
    let cheapest = examination
        .with_judge(|judge| Ok(part.failed_cases().min_by_key(|case| judge.cost(part.plan, *case))))?;
    let Some(case) = cheapest else { return Ok(false) };
    if !trials.try_case(variant, part, case)?.is_pass() || !trials.passes(variant, part)? {
        return Ok(false);
    }
    if examination.key.kata.is_package() {
        for other in ran.iter().filter(|other| other.id() != part.id()) {
            if !is_fixed_or_unchanged(trials, variant, other)? {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// A package's parts share their code. An edit that only trades one wrong answer for another fixes nothing.
fn is_fixed_or_unchanged(trials: &Trials, variant: usize, part: &RanPart) -> Result<bool> {
    for (plan, before) in part.plan.checks.iter().zip(part.judged.behaviour.findings()) {
        if judging::is_lint(plan) || before.is_some_and(|it| it.reached_broken_body()) {
            continue;
        }
        let after = trials.try_check(variant, part, Retry { plan, only_case: None })?;
        if let Some(after) = after.finding()
            && before.is_none_or(|before| before.symptom != after.symptom)
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Tells the student's own code from the skeleton's. Where the task is to fix one bug, leaving it is no near miss.
struct HandedOut {
    skeleton: Vec<String>,
    own: Vec<SyntaxToken>,
}

impl HandedOut {
    fn of(kata: &Kata, body: &Body, file: &str) -> HandedOut {
        let skeleton = syntax::words(&syntax::parse(kata.text("skeleton", &body.file).unwrap_or_default()));
        let is_inside = |token: &SyntaxToken| body.range().contains(&span(token.text_range()).start);
        HandedOut { skeleton, own: syntax::tokens(&syntax::parse(file)).filter(is_inside).collect() }
    }

    fn has(&self, edit: &SmallEdit) -> bool {
        let first = self.own.partition_point(|token| span(token.text_range()).end <= edit.range.start);
        let end = self.own.partition_point(|token| span(token.text_range()).start < edit.range.end);
        let around = &self.own[first.saturating_sub(TOKENS_AROUND)..self.own.len().min(end + TOKENS_AROUND)];
        self.skeleton
            .windows(around.len())
            .any(|stretch| stretch.iter().eq(around.iter().map(SyntaxToken::text)))
    }
}
