//! Names a student's mistake when their part fails just as a known wrong solution does.

use super::grader::Grader;
use crate::course::samples::{Expectation, samples};
use crate::course::{DEFAULT_SEED, KnownMistake, Part, Symptom};
use crate::error::{AtPath, Result};
use crate::judge::{Judge, Options, PartRun};
use crate::read::Submission;
use crate::score::{Evidence, Symptoms};
use crate::text::digest;

/// Two counts of one distribution differ by this many standard deviations about once in 150,000.
const MOST_DEVIATIONS: f64 = 4.5;
const CACHED_SYMPTOMS: &str = "symptoms.json";

impl Grader<'_> {
    pub(crate) fn recognise_mistakes(&self, judge: &Judge, evidence: &mut Evidence) -> Result<()> {
        if judge.kata.mistakes.is_empty() {
            return Ok(());
        }
        // Mistakes are recorded at the default seed, so a failure at another is looked at again there.
        let failing: Vec<&Part> = evidence.judged().filter(|it| !it.passes()).map(|it| it.part).collect();
        let mut at_default_seed = Vec::new();
        if judge.seed != DEFAULT_SEED && !failing.is_empty() {
            let answers = self.key.answers(DEFAULT_SEED)?;
            at_default_seed = Judge { seed: DEFAULT_SEED, answers, ..judge.clone() }.parts(&failing)?.parts;
        }
        for part in &mut evidence.parts {
            let symptoms = match at_default_seed.iter().find(|(other, _)| other.id == part.part.id) {
                Some((_, PartRun::Ran(judged))) => part.symptoms(Some(judged)),
                _ => part.symptoms(None),
            };
            if !symptoms.is_empty() {
                part.mistake = only_fit(self.known_mistakes(part.part)?, &symptoms);
            }
        }
        Ok(())
    }

    /// The part's known mistakes, with symptoms that can be compared with a student's.
    ///
    /// Those of a `mistakes.json` of format 1 can't be, so they are recorded again from `wrong/`, into the cache.
    pub(crate) fn known_mistakes(&self, part: &Part) -> Result<Vec<KnownMistake>> {
        let kata = self.key.kata;
        let recorded: Vec<KnownMistake> =
            kata.mistakes.iter().filter(|known| known.part == part.id).cloned().collect();
        // A student's copy has no `wrong/`. Its wrong answers, dialogues and counts have today's symptoms anyway.
        if recorded.is_empty() || !kata.has_old_mistakes || kata.reference.is_none() {
            return Ok(recorded);
        }
        let solutions = kata.folder("solutions").flat_map(|(name, bytes)| [name.as_bytes(), bytes]);
        let name = self.key.entry_name("mistakes", &digest(solutions.chain([part.id.as_bytes()])));
        let entry = self.key.builder.cache.private_entry(&name, |entry| {
            let json = serde_json::to_vec(&self.recorded_again(part, &recorded)?).unwrap_or_default();
            std::fs::write(entry.join(CACHED_SYMPTOMS), json).writing(entry)
        })?;
        serde_json::from_slice(&std::fs::read(entry.join(CACHED_SYMPTOMS)).reading(&entry)?).reading(&entry)
    }

    fn recorded_again(&self, part: &Part, recorded: &[KnownMistake]) -> Result<Vec<KnownMistake>> {
        let options = Options { only: vec![part.id.clone()], workers: 1, ..Options::default() };
        let mut known = Vec::new();
        // Only `verify` objects to a damaged file in `wrong/`. No grade waits for it.
        for sample in samples(self.key.kata).unwrap_or_default() {
            let Expectation::Loses { id, .. } = &sample.expectation else { continue };
            if let Some(old) = recorded.iter().find(|old| old.id == *id) {
                let mut graded = self.run_checks(&Submission::of(sample.sources), &options)?;
                let symptoms = graded.symptoms.remove(&part.id).unwrap_or_default();
                known.push(KnownMistake { symptoms, ..old.clone() });
            }
        }
        Ok(known)
    }
}

/// The mistake that has these symptoms. `None` unless exactly one fits.
fn only_fit(mut known: Vec<KnownMistake>, symptoms: &Symptoms) -> Option<KnownMistake> {
    known.retain(|known| resembles(symptoms, &known.symptoms));
    if known.len() > 1 {
        known.retain(|known| known.symptoms == *symptoms);
    }
    if known.len() == 1 { known.pop() } else { None }
}

fn resembles(seen: &Symptoms, known: &Symptoms) -> bool {
    let agrees = |(id, symptom): (&String, &Symptom)| match (symptom, known.get(id)) {
        (Symptom::Counts(a), Some(Symptom::Counts(b))) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| counts_agree(*a, *b))
        }
        (symptom, other) => Some(symptom) == other,
    };
    seen.len() == known.len() && seen.iter().all(agrees)
}

fn counts_agree((a, trials): (u32, u32), (b, other_trials): (u32, u32)) -> bool {
    let share = f64::from(a + b) / f64::from(2 * trials).max(1.0);
    let spread = (2.0 * f64::from(trials) * share * (1.0 - share)).sqrt();
    trials == other_trials && f64::from(a.abs_diff(b)) <= MOST_DEVIATIONS * spread
}
