//! Names a student's mistake when their part fails just as a known wrong solution does.

use crate::course::{KnownMistake, Symptom};
use std::collections::BTreeMap;

/// By the id of each check or rule that fails.
pub type Symptoms = BTreeMap<String, Symptom>;

/// Two counts of one distribution differ by this many standard deviations about once in 150,000.
const MOST_DEVIATIONS: f64 = 4.5;

fn counts_agree((a, trials): (u32, u32), (b, other_trials): (u32, u32)) -> bool {
    let share = f64::from(a + b) / f64::from(2 * trials).max(1.0);
    let spread = (2.0 * f64::from(trials) * share * (1.0 - share)).sqrt();
    trials == other_trials && f64::from(a.abs_diff(b)) <= MOST_DEVIATIONS * spread
}

fn resembles(seen: &Symptoms, known: &Symptoms) -> bool {
    let agree = |(seen, known): (&Symptom, &Symptom)| match (seen, known) {
        (Symptom::Counts(a), Symptom::Counts(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| counts_agree(*a, *b))
        }
        _ => seen == known,
    };
    seen.keys().eq(known.keys()) && seen.values().zip(known.values()).all(agree)
}

/// The part's known mistake that has these symptoms. `None` unless exactly one fits.
pub(crate) fn recognise<'a>(
    known: &'a [KnownMistake],
    part: &str,
    symptoms: &Symptoms,
) -> Option<&'a KnownMistake> {
    if symptoms.is_empty() {
        return None;
    }
    let mut fitting: Vec<&KnownMistake> =
        known.iter().filter(|known| known.part == part && resembles(symptoms, &known.symptoms)).collect();
    if fitting.len() > 1 {
        fitting.retain(|known| known.symptoms == *symptoms);
    }
    match fitting[..] {
        [only] => Some(only),
        _ => None,
    }
}
