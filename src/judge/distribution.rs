//! Judges counts of random outcomes by exact binomial tails.

use super::examiner::Examiner;
use super::recording::Planned;
use super::runner::Played;
use super::verdict::{Finding, Verdict};
use super::{describe, stops};
use crate::course::{Calls, Hook, Kata, Symptom};
use crate::error::Result;
use crate::result::{Bar, Chart, Failure};
use crate::sandbox::Stop;
use crate::text::counted;
use crate::wire::Tally;
use statrs::distribution::{Binomial, DiscreteCDF};
use std::cell::RefCell;
use std::collections::HashMap;

/// The chance that one check fails a right solution. It is shared out among the check's tallies,
/// so it holds however they depend on each other; a kata of 100 such checks stays under 10^-9.
const FALSE_FAILURE_RATE: f64 = 1e-11;

/// One tally of one case, with the band of counts that a right solution can give.
pub(super) struct Count {
    case: usize,
    tally: Tally,
    bar: Bar,
}

/// The trials, and the bits of the chance and of the risk.
type BandKey = (u32, u64, u64);

thread_local! {
    static BANDS: RefCell<HashMap<BandKey, (u32, u32)>> = RefCell::default();
}

/// The lowest and the highest count of a band, outside which a right solution falls with a chance of `risk` at most.
fn band(trials: u32, chance: f64, risk: f64) -> (u32, u32) {
    let Ok(law) = Binomial::new(chance.clamp(0.0, 1.0), trials.into()) else { return (0, trials) };
    let low = first_count(trials, |count| law.cdf(count) > risk / 2.0);
    let high = first_count(trials, |count| law.sf(count) <= risk / 2.0);
    (low, high)
}

/// [`band`], remembered. Many tallies share a band, in every submission, and finding one is slow.
fn known_band(trials: u32, chance: f64, risk: f64) -> (u32, u32) {
    let key = (trials, chance.to_bits(), risk.to_bits());
    BANDS.with_borrow_mut(|bands| *bands.entry(key).or_insert_with(|| band(trials, chance, risk)))
}

/// The lowest count for which `holds` is true, by bisection. It must stay true for all higher ones.
fn first_count(trials: u32, holds: impl Fn(u64) -> bool) -> u32 {
    let mut low = 0;
    let mut high = trials;
    while low < high {
        let middle = low + (high - low) / 2;
        if holds(middle.into()) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    low
}

/// Has the check's tally count the answers. `None` if they are not of the types that it takes.
pub(super) fn count(
    examiner: &mut Examiner,
    hook: &Hook,
    planned: &[Planned],
    mut played: Vec<Played>,
) -> Result<Option<Vec<Count>>> {
    let mut runs = Vec::new();
    for (planned, played) in planned.iter().zip(&mut played) {
        let answers = std::mem::take(&mut played.summary.answers);
        runs.push(vec![played.run(planned, answers).into_value()]);
    }
    let answers = examiner.ask::<Vec<Tally>>(hook, 0, runs)?;
    let Some(tallies) = answers.into_iter().collect::<Option<Vec<Vec<Tally>>>>() else { return Ok(None) };
    let risk = FALSE_FAILURE_RATE / tallies.iter().map(Vec::len).sum::<usize>() as f64;
    let mut counts = Vec::new();
    for (case, own) in tallies.into_iter().enumerate() {
        for tally in own {
            let (low, high) = known_band(tally.trials, tally.chance, risk);
            let bar = Bar {
                label: tally.label.clone(),
                seen: tally.seen,
                trials: tally.trials,
                // Rounded, so that a report does not depend on a platform's last bit.
                chance: (tally.chance * 1e9).round() / 1e9,
                low: if tally.at_most { 0 } else { low },
                high,
            };
            counts.push(Count { case, tally, bar });
        }
    }
    Ok(Some(counts))
}

/// Whether some count could fall outside its band. With no tally, or too few trials, none can.
pub(super) fn can_fail(
    examiner: &mut Examiner,
    hook: &Hook,
    planned: &[Planned],
    played: Vec<Played>,
) -> Result<bool> {
    let counts = count(examiner, hook, planned, played)?.unwrap_or_default();
    Ok(counts.iter().any(|count| count.bar.low > 0 || count.bar.high < count.bar.trials))
}

pub(super) fn judge(
    kata: &Kata,
    calls: &Calls,
    planned: &[Planned],
    counts: Option<Vec<Count>>,
    is_drawn: bool,
) -> Verdict {
    let Some(counts) = counts else {
        return Finding::stopped(stops::failure(&Stop::Garbled, kata, None), Stop::Garbled).into();
    };
    let Some(worst) = clearest_outlier(&counts) else {
        let titled = counts.iter().find(|count| is_drawn && !count.tally.title.is_empty());
        return Verdict::Passed {
            picture: titled.and_then(|count| chart(&counts, &count.tally.title, None)),
        };
    };
    let mut failure = failure(worst);
    failure.call = Some(calls.named_call(&planned[worst.case].case.args));
    let case = if is_drawn { None } else { Some(worst.case) };
    let symptom = Symptom::Counts(counts.iter().map(|count| (count.bar.seen, count.bar.trials)).collect());
    Verdict::from(Finding {
        chart: chart(&counts, &worst.tally.title, case),
        case: Some(worst.case),
        answer: worst.tally.example.clone().filter(|_| worst.tally.title.is_empty()),
        ..Finding::new(failure, symptom)
    })
}

/// Of the counts outside their bands: what must never happen, then the earliest case, then what never happened.
fn clearest_outlier(counts: &[Count]) -> Option<&Count> {
    let outside = counts.iter().filter(|count| !count.bar.is_within_band());
    outside.min_by_key(|count| (count.tally.chance > 0.0, count.case, count.bar.seen > 0))
}

/// The bars with this title, of one case or of all. A tally without a title is not drawn.
fn chart(counts: &[Count], title: &str, case: Option<usize>) -> Option<Chart> {
    if title.is_empty() {
        return None;
    }
    let own = counts
        .iter()
        .filter(|count| count.tally.title == title && case.is_none_or(|case| case == count.case));
    Some(Chart { title: title.to_owned(), bars: own.map(|count| count.bar.clone()).collect() })
}

fn failure(Count { tally, bar, .. }: &Count) -> Failure {
    let calls = counted(tally.trials, "call");
    if tally.title.is_empty() {
        let reason = format!("The answer {}, in {} of {calls}.", tally.label, tally.seen);
        return Failure { got: tally.example.as_ref().map(describe::value), ..Failure::new(reason) };
    }
    let how = if bar.seen == 0 {
        "never comes up"
    } else if bar.seen < bar.low {
        "comes up too rarely"
    } else {
        "comes up too often"
    };
    Failure {
        expected: Some(format!("{} to {} times in {calls}", bar.low, bar.high)),
        got: Some(counted(bar.seen, "time")),
        ..Failure::new(format!("{}: {} {how}.", tally.title, tally.label))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use statrs::distribution::Discrete;

    #[test]
    fn a_band_is_the_narrowest_that_keeps_each_tail_under_its_risk() {
        let risk = 1e-14;
        for (trials, chance) in
            [(10, 0.5), (300, 0.978713), (1500, 5.0 / 34.0), (2500, 1.6e-4), (20_000, 0.5)]
        {
            let (low, high) = band(trials, chance, risk);
            let law = Binomial::new(chance, trials.into()).unwrap();
            let mass = |counts: std::ops::Range<u32>| {
                counts.map(|count| law.ln_pmf(count.into()).exp()).sum::<f64>()
            };
            assert!(mass(0..low) <= risk / 2.0 && mass(0..low + 1) > risk / 2.0, "{trials} {chance}");
            assert!(
                mass(high + 1..trials + 1) <= risk / 2.0 && mass(high..trials + 1) > risk / 2.0,
                "{trials} {chance}"
            );
        }
    }

    #[test]
    fn what_is_certain_has_no_room() {
        assert_eq!(band(100, 0.0, 1e-12), (0, 0));
        assert_eq!(band(100, 1.0, 1e-12), (100, 100));
    }
}
