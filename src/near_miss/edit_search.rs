//! Looks for one small edit that makes a failing part pass. The search is bounded, and its order is fixed.

use super::candidates::{Candidate, Wanted, candidates};
use super::search_progress::{Effect, Progress};
use super::trials::{RanPart, Trials};
use crate::build::Variant;
use crate::course::Subject;
use crate::error::{Error, Result};
use crate::judge::examination::Examination;
use crate::judge::{self, Retry, threads};
use crate::result::Place;
use std::collections::BTreeMap;

/// The most code that is built at a time, and how often that is done.
const MOST_BYTES_A_BATCH: usize = 100 << 10;
const MOST_BATCHES: usize = 4;
/// Fewer edits than this are not worth a build of their own.
const FEWEST_A_BUILD: usize = 12;

/// An edit, with its position in the order of the search.
type Numbered<'a> = (usize, Candidate<'a>);

/// The search of one submission.
#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub examination: Examination<'a>,
    pub wanted: &'a [Wanted<'a>],
    /// Every part that was run.
    pub ran: &'a [RanPart<'a>],
}

impl<'a> Search<'a> {
    /// The place of the edit for each part that has one, by the part's id.
    pub fn run(&self) -> Result<BTreeMap<&'a str, Option<Place>>> {
        let progress = Progress::default();
        let mut waiting = Vec::from_iter(candidates(self.examination, self.wanted).into_iter().enumerate());
        for _ in 0..MOST_BATCHES {
            for (position, candidate) in &mut waiting {
                candidate.parts.retain(|part| progress.is_open_at(part.id(), *position));
            }
            waiting.retain(|(_, candidate)| !candidate.parts.is_empty());
            self.try_on_all_workers(&next_batch(&mut waiting), &progress)?;
        }
        Ok(progress.found())
    }

    fn try_on_all_workers(&self, batch: &[Numbered<'a>], progress: &Progress<'a>) -> Result<()> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let workers =
            self.examination.options.workers.clamp(1, cores).min(batch.len().div_ceil(FEWEST_A_BUILD));
        std::thread::scope(|scope| {
            let mut running = Vec::new();
            for worker in 0..workers {
                let share = Vec::from_iter(batch.iter().skip(worker).step_by(workers));
                running.push(threads::spawn(scope, move || self.try_in_one_build(worker, &share, progress))?);
            }
            for thread in running {
                thread.join().map_err(|_| Error::bug())??;
            }
            Ok(())
        })
    }

    fn try_in_one_build(
        &self,
        worker: usize,
        share: &[&Numbered<'a>],
        progress: &Progress<'a>,
    ) -> Result<()> {
        let variants: Vec<Variant> = share.iter().map(|(_, candidate)| candidate.variant.clone()).collect();
        let bodies = self.wanted.iter().flat_map(|wanted| &wanted.bodies);
        let trials = Trials::build(self.examination, worker, &variants, bodies)?;
        for &number in &trials.kept {
            let (position, candidate) = share[number];
            for part in &candidate.parts {
                if !progress.is_open_at(part.id(), *position) {
                    continue;
                }
                if self.fixes(&trials, number, part)? {
                    progress.note(part.id(), *position, Effect::Fixes(candidate.place.clone()));
                } else if trials.has_just_hung() {
                    progress.note(part.id(), *position, Effect::Hangs);
                }
            }
        }
        Ok(())
    }

    /// Tries the cheapest failing case first, which rules most edits out.
    fn fixes(&self, trials: &Trials, variant: usize, part: &RanPart) -> Result<bool> {
        let cheapest = self
            .examination
            .with_judge(|judge| Ok(part.failed_cases().min_by_key(|case| judge.cost(part.plan, *case))))?;
        let Some(case) = cheapest else { return Ok(false) };
        if !trials.try_case(variant, part, case)?.is_pass() || !trials.passes(variant, part)? {
            return Ok(false);
        }
        if part.plan.subject == Subject::AllCode {
            for other in self.ran.iter().filter(|other| other.id() != part.id()) {
                if !is_fixed_or_unchanged(trials, variant, other)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

fn next_batch<'a>(waiting: &mut Vec<Numbered<'a>>) -> Vec<Numbered<'a>> {
    let mut bytes = 0;
    let fits = |(_, candidate): &&Numbered| {
        bytes += candidate.variant.text.len();
        bytes <= MOST_BYTES_A_BATCH
    };
    let count = waiting.iter().take_while(fits).count();
    waiting.drain(..count).collect()
}

/// A package's parts share their code. An edit that only trades one wrong answer for another fixes nothing.
fn is_fixed_or_unchanged(trials: &Trials, variant: usize, part: &RanPart) -> Result<bool> {
    for (plan, before) in part.plan.checks.iter().zip(part.judged.behaviour.findings()) {
        if judge::is_lint(plan) || before.is_some_and(|it| it.reached_broken_body()) {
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
