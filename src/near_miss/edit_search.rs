//! Looks for one small edit that makes a failing part pass. The search is bounded by counts, and its order is fixed.

use super::edits::{self, SmallEdit, Sort};
use super::trials::Trials;
use crate::build::Variant;
use crate::course::{GIVEN, Kata, Subject};
use crate::error::Result;
use crate::judge::{self, Judge, Judged};
use crate::result::Place;
use crate::syntax::{self, Body, span};
use ra_ap_syntax::{AstNode, SyntaxToken};
use std::collections::BTreeMap;

/// The most edits of code that are tried for one part, and the most wrong strings that lead to edits of their own.
const MOST_EDITS: usize = 400;
const MOST_NEAR_ANSWERS: usize = 4;
/// The most code that is built at a time, and how often that is done.
const MOST_BYTES_A_BATCH: usize = 100 << 10;
const MOST_BATCHES: usize = 4;
/// An edit that hangs in code whose steps are not counted takes the whole time limit.
const MOST_HANGS: usize = 2;
/// An edit is of handed-out code if it and this many tokens on each side stand so in the skeleton.
const TOKENS_AROUND: usize = 4;

/// A part to find an edit for.
pub(super) struct Wanted<'a> {
    pub judged: &'a Judged<'a>,
    /// The functions that may be edited.
    pub bodies: Vec<Body>,
    /// The part's file with its planted bugs undone. The edits then start from that, and only in the part's function.
    pub without_bugs: Option<String>,
}

struct EditToTry<'a> {
    sort: Sort,
    variant: Variant<'a>,
    place: Option<Place>,
    /// The parts that it may fix.
    parts: Vec<&'a Judged<'a>>,
}

/// What the search has found so far. Each map is by the part's id.
#[derive(Default)]
pub(super) struct FoundEdits<'a> {
    pub places: BTreeMap<&'a str, Option<Place>>,
    hangs: BTreeMap<&'a str, usize>,
    /// An edit that might have fixed a part could not be built.
    pub is_cut_short: bool,
}

impl FoundEdits<'_> {
    fn is_open(&self, judged: &Judged) -> bool {
        let id = judged.part.id.as_str();
        !self.places.contains_key(id) && self.hangs.get(id) != Some(&MOST_HANGS)
    }
}

/// `all` are the parts that were run.
pub(super) fn run<'a>(judge: &Judge, wanted: &'a [Wanted<'a>], all: &[&Judged]) -> Result<FoundEdits<'a>> {
    let mut found = FoundEdits::default();
    let mut waiting = edits_to_try(judge, wanted);
    let bodies: Vec<&Body> = wanted.iter().flat_map(|wanted| &wanted.bodies).collect();
    for _ in 0..MOST_BATCHES {
        waiting.retain(|edit| edit.parts.iter().any(|part| found.is_open(part)));
        let batch = next_batch(&mut waiting);
        if batch.is_empty() {
            break;
        }
        let variants: Vec<Variant> = batch.iter().map(|edit| edit.variant.clone()).collect();
        let trials = Trials::build(judge, &variants, &bodies)?;
        for (number, edit) in batch.iter().enumerate().filter(|(number, _)| trials.compiles(*number)) {
            for part in &edit.parts {
                if !found.is_open(part) {
                    continue;
                }
                if fixes(&trials, number, part, all)? {
                    found.places.insert(&part.part.id, edit.place.clone());
                } else if trials.has_just_hung() {
                    *found.hangs.entry(&part.part.id).or_default() += 1;
                }
            }
        }
        if trials.is_cut_short() {
            found.is_cut_short = found.places.len() < wanted.len();
            break;
        }
    }
    Ok(found)
}

fn next_batch<'a>(waiting: &mut Vec<EditToTry<'a>>) -> Vec<EditToTry<'a>> {
    let mut bytes = 0;
    let fits = |edit: &&EditToTry| {
        bytes += edit.variant.text.len();
        bytes <= MOST_BYTES_A_BATCH
    };
    let count = waiting.iter().take_while(fits).count();
    waiting.drain(..count).collect()
}

fn fixes(trials: &Trials, variant: usize, judged: &Judged, all: &[&Judged]) -> Result<bool> {
    if !trials.passes_cheapest_case(variant, judged)? || !trials.passes(variant, judged)? {
        return Ok(false);
    }
    if judged.part.subject == Subject::AllCode {
        for other in all.iter().filter(|other| other.part.id != judged.part.id) {
            if !is_fixed_or_unchanged(trials, variant, other)? {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// A package's parts share their code. An edit that only trades one wrong answer for another fixes nothing.
fn is_fixed_or_unchanged(trials: &Trials, variant: usize, judged: &Judged) -> Result<bool> {
    for (check, verdict) in &judged.verdicts {
        let before = verdict.finding();
        if check.is_about_style() || before.is_some_and(|it| it.reached_broken_body()) {
            continue;
        }
        if let Some(after) = trials.try_check(variant, judged, check)?.finding()
            && before.is_none_or(|before| before.symptom != after.symptom)
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The edits of all parts, the likeliest sorts first.
fn edits_to_try<'a>(judge: &Judge, wanted: &'a [Wanted<'a>]) -> Vec<EditToTry<'a>> {
    if let Some(first) = wanted.first().filter(|it| it.judged.part.subject == Subject::AllCode) {
        return edits_of(judge, first, &Vec::from_iter(wanted.iter().map(|it| it.judged)));
    }
    let mut all: Vec<EditToTry> = wanted.iter().flat_map(|it| edits_of(judge, it, &[it.judged])).collect();
    all.sort_by_key(|edit| edit.sort);
    all
}

/// The edits of the code that is `wanted`, which all of these `parts` run.
fn edits_of<'a>(judge: &Judge, wanted: &'a Wanted, parts: &[&'a Judged<'a>]) -> Vec<EditToTry<'a>> {
    let given = judge.kata.trusted(GIVEN).unwrap_or_default();
    let to_try = |edit: &SmallEdit, file: &str, start: &Body, of: &'a Body| EditToTry {
        sort: edit.sort,
        variant: Variant { of, text: edit.applied(start) },
        place: line_at(judge, &of.file, file, edit.range.start),
        parts: parts.to_vec(),
    };
    let mut all = Vec::new();
    let mut most = MOST_EDITS;
    if let (Some(file), Some(own)) = (&wanted.without_bugs, wanted.bodies.first()) {
        let Some(start) = namesake(own, file) else { return Vec::new() };
        all.extend(edits::small_edits(file, given, &start).iter().map(|it| to_try(it, file, &start, own)));
    } else {
        let mut near_answers = Vec::new();
        for part in parts {
            let own = part.findings().flat_map(|(_, finding)| judge::near_answers(finding));
            near_answers.extend(own.take(MOST_NEAR_ANSWERS));
        }
        for body in &wanted.bodies {
            let file = &judge.built.draft.working[&body.file];
            let handed_out = HandedOut::of(judge.kata, body, file);
            let mut own = edits::small_edits(file, given, body);
            for answers in &near_answers {
                let of_strings = edits::text_edits(body, answers.expected, answers.got);
                most += of_strings.len();
                own.extend(of_strings);
            }
            all.extend(own.iter().filter(|it| !handed_out.has(it)).map(|it| to_try(it, file, body, body)));
        }
    }
    all.sort_by_key(|edit| edit.sort);
    all.truncate(most);
    all
}

/// The whole line of the student's file that has this offset of `text`, which is a copy of that file.
pub(super) fn line_at(judge: &Judge, file: &str, text: &str, offset: usize) -> Option<Place> {
    judge.submission.place(file, syntax::line_of(text, offset), 1, None)
}

/// The same function in another text of its file.
pub(super) fn namesake(body: &Body, file: &str) -> Option<Body> {
    Body::of(&body.file, syntax::function(&syntax::parse(file), &body.name)?.syntax())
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
