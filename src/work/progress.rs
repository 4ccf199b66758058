//! `.kata/progress.json`: the last result of each kata, and the hints given. All of it can be found out again.

use super::Work;
use crate::result::Grade;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub const FILE: &str = ".kata/progress.json";
const FORMAT: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Progress {
    format: u32,
    /// Makes each update a write, since the file's time tells which edits came after it.
    updates: u64,
    pub current: String,
    pub attempts: BTreeMap<String, Attempt>,
    /// How many steps of each line of hints have been given, by a digest of its steps.
    pub hints_given: BTreeMap<String, usize>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Attempt {
    pub submission: String,
    pub revision: String,
    pub score: f64,
    pub max: f64,
    pub complete: bool,
    pub next_part: Option<String>,
}

impl Attempt {
    pub fn of(grade: &Grade) -> Attempt {
        Attempt {
            submission: grade.submission.clone(),
            revision: grade.revision.clone(),
            score: crate::text::rounded((grade.score - grade.extra_score()).max(0.0)),
            max: grade.required_max(),
            complete: grade.is_complete(),
            next_part: grade.next_part().filter(|part| !part.extra).map(|part| part.id.clone()),
        }
    }
}

impl Progress {
    pub fn load(work: &Work) -> Progress {
        let stored = std::fs::read(work.root.join(FILE))
            .ok()
            .and_then(|json| serde_json::from_slice::<Progress>(&json).ok());
        stored
            .filter(|progress| progress.format == FORMAT)
            .unwrap_or(Progress { format: FORMAT, ..Progress::default() })
    }

    /// A folder that can't be written only loses its notes, so that is no error.
    pub fn update<T>(work: &Work, change: impl FnOnce(&mut Progress) -> T) -> T {
        let mut progress = Progress::load(work);
        let outcome = change(&mut progress);
        progress.updates = progress.updates.wrapping_add(1);
        let _ = crate::files::write(
            &work.root.join(FILE),
            serde_json::to_string_pretty(&progress).unwrap_or_default(),
        );
        outcome
    }
}
