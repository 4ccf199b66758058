//! Names the mistakes of a course whose `mistakes.json` is of format 1.
//!
//! Its symptoms can't be compared with today's, so they are recorded again from `wrong/`, into the cache.

use crate::course::KnownMistake;
use crate::course::samples::{Expectation, samples};
use crate::error::{AtPath, Result};
use crate::judge::Symptoms;
use crate::judge::key::Key;
use crate::syntax::Sources;
use crate::text::digest;

const FILE: &str = "symptoms.json";

/// The part's known mistakes, with symptoms of today's format. `grade` gives the symptoms of a solution.
pub(super) fn known_mistakes(
    key: &Key,
    part: &str,
    grade: impl Fn(Sources) -> Result<Symptoms>,
) -> Result<Vec<KnownMistake>> {
    let kata = key.kata;
    let recorded: Vec<KnownMistake> =
        kata.mistakes.iter().filter(|known| known.part == part).cloned().collect();
    // A student's copy has no `wrong/`. Its wrong answers, dialogues and counts have today's symptoms anyway.
    if recorded.is_empty() || !kata.has_old_mistakes || kata.reference.is_none() {
        return Ok(recorded);
    }
    let solutions = kata.folder("solutions").flat_map(|(name, bytes)| [name.as_bytes(), bytes]);
    let name = key.entry_name("mistakes", &digest(solutions.chain([part.as_bytes()])));
    let entry = key.builder.cache.private_entry(&name, |entry| {
        let mut known = Vec::new();
        // Only `verify` objects to a damaged file in `wrong/`. No grade waits for it.
        for sample in samples(kata).unwrap_or_default() {
            let Expectation::Loses { id, .. } = &sample.expectation else { continue };
            if let Some(old) = recorded.iter().find(|old| old.id == *id) {
                known.push(KnownMistake { symptoms: grade(sample.sources)?, ..old.clone() });
            }
        }
        std::fs::write(entry.join(FILE), serde_json::to_vec(&known).unwrap_or_default()).writing(entry)
    })?;
    serde_json::from_slice(&std::fs::read(entry.join(FILE)).reading_back(&entry)?).reading_back(&entry)
}
