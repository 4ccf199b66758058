//! Judges counts of random outcomes by exact binomial tails.

use super::cases::{LONGEST_VALUE, run_of};
use super::examiner::Examiner;
use super::key::Planned;
use super::rig::{Played, Rig};
use super::{Finding, Verdict, stops};
use crate::course::{Part, Symptom};
use crate::error::Result;
use crate::result::{Bar, Chart, Failure};
use crate::run::Stop;
use crate::syntax::literal;
use crate::text::{counted, digest, shortened};
use crate::wire::Tally;
use statrs::distribution::{Binomial, DiscreteCDF};

/// The chance that one check fails a right solution. It is shared out among the check's tallies,
/// so it holds however they depend on each other; a kata of 100 such checks stays under 10^-9.
pub const FALSE_FAILURE_RATE: f64 = 1e-11;

/// The counts outside which a right solution falls with a chance of `risk` at most.
fn band(trials: u32, chance: f64, risk: f64) -> (u32, u32) {
    let Ok(law) = Binomial::new(chance.clamp(0.0, 1.0), trials.into()) else { return (0, trials) };
    let first = |holds: &dyn Fn(u64) -> bool| {
        let (mut low, mut high) = (0, trials);
        while low < high {
            let middle = low + (high - low) / 2;
            (low, high) = if holds(middle.into()) { (low, middle) } else { (middle + 1, high) };
        }
        low
    };
    (first(&|count| law.cdf(count) > risk / 2.0), first(&|count| law.sf(count) <= risk / 2.0))
}

/// Whether some count could fall outside its band. With no tally, or too few trials, none can.
pub fn can_fail(examiner: &mut Examiner, hook: &str, planned: &[Planned], played: &[Played]) -> Result<bool> {
    let runs = planned
        .iter()
        .zip(played)
        .map(|(planned, played)| run_of(planned, played.summary.answers.clone(), played));
    let tallies: Vec<Tally> =
        examiner.ask::<Vec<Tally>>(hook, 0, runs.collect())?.into_iter().flatten().flatten().collect();
    let risk = FALSE_FAILURE_RATE / tallies.len() as f64;
    Ok(tallies.iter().any(|tally| {
        let (low, high) = band(tally.trials, tally.chance, risk);
        high < tally.trials || (low > 0 && !tally.at_most)
    }))
}

pub fn judge(
    rig: &mut Rig,
    part: &Part,
    (hook, picture): (&str, bool),
    planned: &[Planned],
    mut played: Vec<Played>,
) -> Result<Verdict> {
    let kata = rig.stand_ins.key.kata;
    let runs = planned
        .iter()
        .zip(&mut played)
        .map(|(planned, played)| run_of(planned, std::mem::take(&mut played.summary.answers), played));
    let Some(counted_cases) = rig
        .stand_ins
        .examiner
        .ask::<Vec<Tally>>(hook, 0, runs.collect())?
        .into_iter()
        .collect::<Option<Vec<_>>>()
    else {
        let failure = stops::failure(&Stop::Garbled, kata, None);
        return Ok(Verdict::Failed(Box::new(Finding {
            failure,
            chart: None,
            symptom: Symptom::Answers(digest([""])),
            stop: None,
        })));
    };
    let tallies: Vec<(usize, &Tally)> = counted_cases
        .iter()
        .enumerate()
        .flat_map(|(case, own)| own.iter().map(move |tally| (case, tally)))
        .collect();
    let risk = FALSE_FAILURE_RATE / tallies.len() as f64;
    let mut bands = std::collections::HashMap::new();
    let bars = tallies.iter().map(|(_, tally)| {
        let (low, high) = *bands
            .entry((tally.trials, tally.chance.to_bits()))
            .or_insert_with(|| band(tally.trials, tally.chance, risk));
        // Rounded, so that a report does not depend on a platform's last bit.
        let chance = (tally.chance * 1e9).round() / 1e9;
        Bar {
            label: tally.label.clone(),
            seen: tally.seen,
            trials: tally.trials,
            chance,
            low: if tally.at_most { 0 } else { low },
            high,
        }
    });
    let bars: Vec<Bar> = bars.collect();
    let chart = |title: &str, case: Option<usize>| {
        let own = tallies
            .iter()
            .zip(&bars)
            .filter(|((other, tally), _)| tally.title == title && case.is_none_or(|case| case == *other));
        Some(Chart { title: title.to_owned(), bars: own.map(|(_, bar)| bar.clone()).collect() })
            .filter(|_| !title.is_empty())
    };
    let outside = tallies.iter().zip(&bars).filter(|(_, bar)| !bar.is_within_band());
    let Some(((case, tally), bar)) =
        outside.min_by_key(|((case, tally), bar)| (tally.chance > 0.0, *case, bar.seen > 0))
    else {
        let titled = tallies.iter().find(|(_, tally)| picture && !tally.title.is_empty());
        return Ok(Verdict::Passed { picture: titled.and_then(|(_, tally)| chart(&tally.title, None)) });
    };
    let mut failure = if tally.title.is_empty() {
        let got = tally.example.as_ref().map(|example| shortened(&literal::shown(example), LONGEST_VALUE));
        Failure {
            got,
            ..Failure::new(format!(
                "The answer {}, in {} of {}.",
                tally.label,
                tally.seen,
                counted(tally.trials, "call")
            ))
        }
    } else {
        let how = if bar.seen == 0 {
            "never comes up"
        } else if bar.seen < bar.low {
            "comes up too seldom"
        } else {
            "comes up too often"
        };
        Failure {
            expected: Some(format!("{} to {} times in {}", bar.low, bar.high, counted(bar.trials, "call"))),
            got: Some(counted(bar.seen, "time")),
            ..Failure::new(format!("{}: {} {how}.", tally.title, tally.label))
        }
    };
    let function = kata.function(&part.id);
    failure.call = function.map(|function| literal::call(function, &planned[*case].case.args));
    if played[*case].summary.generator_unused && function.is_some_and(|function| function.takes_generator()) {
        failure.help.push(
            "It leaves the generator as it was. Draw from the one that it is handed, not from a copy."
                .to_owned(),
        );
    }
    let symptom = Symptom::Counts(bars.iter().map(|bar| (bar.seen, bar.trials)).collect());
    Ok(Verdict::Failed(Box::new(Finding {
        failure,
        chart: chart(&tally.title, Some(*case).filter(|_| !picture)),
        symptom,
        stop: None,
    })))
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
