//! Looks for one small edit that repairs the failing checks, and then for two. It is bounded by counts, and its order is fixed.
//!
//! A second edit is tried only after one that has repaired some case, and not in all pairs.

use super::candidates::{self, Candidate};
use super::trials::{Trials, Witnesses};
use super::wanted::{Case, Ran, Wanted};
use crate::build::Variant;
use crate::course::{CheckId, Subject};
use crate::error::Result;
use crate::judge::{Judge, Verdict};
use crate::score::{Near, Slip};
use crate::syntax::Outline;
use std::cell::OnceCell;
use std::collections::BTreeSet;

/// The most code that is built at a time, and how often that is done for single edits.
const MOST_BYTES_A_BATCH: usize = 100 << 10;
const MOST_BATCHES: usize = 4;
/// An edit that hangs in code whose steps are not counted takes the whole time limit.
const MOST_HANGS: usize = 2;
/// Of the edits that repair some case, so many are compared, and the best few get a second edit.
const MOST_COMPARED: usize = 8;
const MOST_FIRST_EDITS: usize = 2;
const MOST_PAIRS: usize = 100;

/// What makes some failing checks pass.
pub(super) struct Repair<'a> {
    pub near: Near,
    pub checks: Vec<Ran<'a>>,
}

pub(super) struct Found<'a> {
    /// One for each thing that was wanted.
    pub repairs: Vec<Option<Repair<'a>>>,
    /// An edit that might have been a repair could not be built.
    pub is_cut_short: bool,
}

/// An edit after which fewer cases fail.
struct FirstEdit<'a> {
    candidate: Candidate<'a>,
    cases_left: usize,
    next_case: Case<'a>,
}

/// An edit, and the case that it is tried on first.
type Attempt<'a> = (Candidate<'a>, Case<'a>);

enum Outcome<'a> {
    Nothing,
    /// It repairs the first case, but not this one.
    Progress(Case<'a>),
    Repairs(Vec<Ran<'a>>),
}

struct Search<'a, 'j> {
    judge: &'j Judge<'j>,
    wanted: &'a [Wanted<'a>],
    found: Found<'a>,
    /// The checks that one edit repairs.
    repaired: BTreeSet<CheckId>,
    hangs: Vec<usize>,
    compared: Vec<usize>,
    /// The single edits that compile.
    compiled: Vec<Candidate<'a>>,
    first_edits: Vec<FirstEdit<'a>>,
}

/// The likeliest of `wanted` come first.
pub(super) fn run<'a>(judge: &Judge, wanted: &'a [Wanted<'a>]) -> Result<Found<'a>> {
    let found = Found { repairs: wanted.iter().map(|_| None).collect(), is_cut_short: false };
    if wanted.is_empty() {
        return Ok(found);
    }
    let mut search = Search {
        judge,
        wanted,
        found,
        repaired: BTreeSet::new(),
        hangs: vec![0; wanted.len()],
        compared: vec![0; wanted.len()],
        compiled: Vec::new(),
        first_edits: Vec::new(),
    };
    let skeleton = Outline::of(judge.kata.starting_code());
    let mut waiting: Vec<Attempt> = Vec::new();
    for (number, one) in wanted.iter().enumerate() {
        waiting.extend(
            candidates::single_edits(judge, &skeleton, number, one)
                .into_iter()
                .map(|it| (it, one.first_case)),
        );
    }
    waiting.sort_by_key(|(candidate, _)| candidate.edit.sort);
    for _ in 0..MOST_BATCHES {
        search.try_batch(&mut waiting, 1)?;
    }
    search.try_batch(&mut search.pairs(), 2)?;
    Ok(search.found)
}

impl<'a> Search<'a, '_> {
    fn is_open(&self, number: usize) -> bool {
        let is_repaired = self.wanted[number].failing.iter().all(|ran| self.repaired.contains(&ran.id()));
        self.found.repairs[number].is_none() && !is_repaired && self.hangs[number] < MOST_HANGS
    }

    /// Builds and tries the first of the waiting attempts, each of which makes so many edits.
    fn try_batch(&mut self, waiting: &mut Vec<Attempt<'a>>, edits: u32) -> Result<()> {
        waiting.retain(|(candidate, _)| self.is_open(candidate.wanted) && !self.found.is_cut_short);
        let batch = next_batch(waiting);
        if batch.is_empty() {
            return Ok(());
        }
        let variants: Vec<Variant> = batch.iter().map(|(candidate, _)| candidate.variant.clone()).collect();
        let trials = Trials::build(self.judge, &variants, self.wanted)?;

        let wanted = self.wanted;
        let recorded = OnceCell::new();
        let mut witnesses = Witnesses::new(&recorded);
        let mut with_progress = Vec::new();
        let mut untried = (0..batch.len()).filter(|variant| trials.compiles(*variant));
        loop {
            let open = untried.by_ref().filter(|variant| self.is_open(batch[*variant].0.wanted));
            let next: Vec<usize> = open.take(trials.width()).collect();
            if next.is_empty() {
                break;
            }
            let outcomes = trials.side_by_side(&next, |trials, &variant| {
                let (candidate, case) = &batch[variant];
                try_edit(trials, variant, &wanted[candidate.wanted], *case)
            })?;
            for (variant, (outcome, has_hung)) in next.into_iter().zip(outcomes) {
                let candidate = &batch[variant].0;
                // The result must be that of one core, which would not have tried this one.
                if !self.is_open(candidate.wanted) {
                    continue;
                }
                match outcome {
                    Outcome::Repairs(_)
                        if trials.does_harm(variant, candidate.variant.of, &mut witnesses)? => {}
                    Outcome::Repairs(checks) => self.keep(&trials, variant, candidate, checks, edits)?,
                    Outcome::Progress(next_case) => with_progress.push((variant, candidate, next_case)),
                    Outcome::Nothing => {}
                }
                self.hangs[candidate.wanted] += usize::from(has_hung);
                self.compiled.push(candidate.clone());
            }
        }
        if edits == 1 {
            self.compare(&trials, with_progress)?;
        }
        self.found.is_cut_short = trials.is_cut_short() && (0..self.wanted.len()).any(|it| self.is_open(it));
        Ok(())
    }

    fn keep(
        &mut self,
        trials: &Trials,
        variant: usize,
        candidate: &Candidate,
        checks: Vec<Ran<'a>>,
        edits: u32,
    ) -> Result<()> {
        let is_wording_off = self.wanted[candidate.wanted].wording.is_some()
            && !trials.passes(variant, checks.clone(), None)?;
        let near = Near {
            changes: edits + u32::from(is_wording_off),
            slip: Slip::Edit,
            place: candidate.place.clone(),
        };
        if near.changes == 1 {
            self.repaired.extend(checks.iter().map(Ran::id));
        }
        self.found.repairs[candidate.wanted] = Some(Repair { near, checks });
        Ok(())
    }

    /// Of the edits that have repaired a case, notes those after which fewer cases fail.
    fn compare(&mut self, trials: &Trials, mut edits: Vec<(usize, &Candidate<'a>, Case<'a>)>) -> Result<()> {
        let wanted = self.wanted;
        edits.retain(|(_, candidate, _)| {
            let number = candidate.wanted;
            self.compared[number] += 1;
            // With planted bugs or a slip in the wording, a second edit would be the third change.
            let has_other_change = wanted[number].without_bugs.is_some() || wanted[number].wording.is_some();
            !has_other_change && self.compared[number] <= MOST_COMPARED && self.is_open(number)
        });
        for next in edits.chunks(trials.width()) {
            let counts = trials.side_by_side(next, |trials, (variant, candidate, _)| {
                fewer_cases_left(trials, *variant, &wanted[candidate.wanted])
            })?;
            for (&(_, candidate, next_case), (cases_left, _)) in next.iter().zip(counts) {
                let first_edit =
                    |cases_left| FirstEdit { candidate: candidate.clone(), cases_left, next_case };
                self.first_edits.extend(cases_left.map(first_edit));
            }
        }
        Ok(())
    }

    fn pairs(&self) -> Vec<Attempt<'a>> {
        let mut all = Vec::new();
        for number in 0..self.wanted.len() {
            let mut firsts: Vec<&FirstEdit> = self.first_edits.iter().collect();
            firsts.retain(|first| first.candidate.wanted == number);
            firsts.sort_by_key(|first| first.cases_left);
            let pairs = firsts.into_iter().take(MOST_FIRST_EDITS).flat_map(|first| {
                self.compiled
                    .iter()
                    .filter_map(|second| Some((first.candidate.with(second)?, first.next_case)))
            });
            all.extend(pairs.take(MOST_PAIRS));
        }
        all
    }
}

fn next_batch<'a>(waiting: &mut Vec<Attempt<'a>>) -> Vec<Attempt<'a>> {
    let mut bytes = 0;
    let fits = |(candidate, _): &&Attempt| {
        bytes += candidate.variant.text.len();
        bytes <= MOST_BYTES_A_BATCH
    };
    let count = waiting.iter().take_while(fits).count();
    waiting.drain(..count).collect()
}

fn try_edit<'a>(trials: &Trials, variant: usize, wanted: &Wanted<'a>, first: Case) -> Result<Outcome<'a>> {
    let wording = wanted.wording.as_ref();
    if still_fails(first.of, &trials.try_case(Some(variant), first, wording)?) {
        return Ok(Outcome::Nothing);
    }
    let mut repaired = Vec::new();
    for &ran in &wanted.failing {
        let verdict = trials.try_check(variant, ran, wording)?;
        if still_fails(ran, &verdict) {
            return Ok(Outcome::Progress(ran.case_of(verdict.finding())));
        }
        repaired.extend(verdict.is_pass().then_some(ran));
    }
    for &ran in &wanted.passing {
        let verdict = trials.try_check(variant, ran, wording)?;
        if !verdict.is_pass() {
            // One slip may have hidden another.
            return Ok(Outcome::Progress(ran.case_of(verdict.finding())));
        }
    }
    for &ran in &wanted.also_failing {
        repaired.extend(trials.try_check(variant, ran, wording)?.is_pass().then_some(ran));
    }
    Ok(if repaired.is_empty() { Outcome::Nothing } else { Outcome::Repairs(repaired) })
}

/// How many cases fail after the edit, if those are fewer than before.
fn fewer_cases_left(trials: &Trials, variant: usize, wanted: &Wanted) -> Result<Option<usize>> {
    let failing_cases = |ran: &Ran| ran.verdict.finding().map_or(1, |it| it.failing_cases);
    let before: usize = wanted.failing.iter().map(failing_cases).sum();
    let mut cases_left = 0;
    for ran in wanted.checks() {
        cases_left += trials.try_check(variant, ran, None)?.finding().map_or(0, |it| it.failing_cases);
        if cases_left >= before || trials.has_just_hung() {
            return Ok(None);
        }
    }
    Ok(Some(cases_left))
}

/// In a package, a check that now gets as far as other code that is missing says nothing against the edit.
fn still_fails(ran: Ran, verdict: &Verdict) -> bool {
    let is_shared = ran.judged.part.subject == Subject::AllCode;
    verdict
        .finding()
        .is_some_and(|finding| !is_shared || !(finding.reached_todo() || finding.is_compile_error()))
}
