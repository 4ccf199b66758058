//! `.kata/progress.json`: the last result of each kata, and the hints given. All of it can be found out again.

use super::folder::Work;
use crate::result::Grade;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub const FILE: &str = ".kata/progress.json";
const FORMAT: u32 = 1;

/// What the work folder remembers between commands.
#[derive(Default, Serialize, Deserialize)]
pub struct Progress {
    format: u32,
    /// Makes each update a write, since the file's time tells which edits came after it.
    updates: u64,
    /// The id of the kata that was last checked.
    pub current: String,
    pub attempts: BTreeMap<String, Attempt>,
    /// How many steps of each line of hints have been given, by a digest of its steps.
    pub hints_given: BTreeMap<String, usize>,
    /// The digest of each file that was copied from the `skeleton/` of a clone, by its path.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) copied_from_skeleton: BTreeMap<String, String>,
}

/// The last whole result of a kata, without extra credit.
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
    /// What is kept of a grade.
    pub fn of(grade: &Grade) -> Attempt {
        let next_part = match grade.next_part() {
            Some(part) if !part.extra => Some(part.id.clone()),
            _ => None,
        };
        Attempt {
            submission: grade.submission.clone(),
            revision: grade.revision.clone(),
            score: crate::text::rounded((grade.score - grade.extra_score()).max(0.0)),
            max: grade.required_max(),
            complete: grade.is_complete(),
            next_part,
        }
    }
}

impl Progress {
    /// The stored progress, or none yet if the file is missing or can't be used.
    pub fn load(work: &Work) -> Progress {
        if let Ok(json) = std::fs::read(work.root.join(FILE))
            && let Ok(stored) = serde_json::from_slice::<Progress>(&json)
            && stored.format == FORMAT
        {
            return stored;
        }
        Progress { format: FORMAT, ..Progress::default() }
    }

    /// Changes the stored progress. A folder that can't be written only loses it, so that is no error.
    pub fn update<T>(work: &Work, change: impl FnOnce(&mut Progress) -> T) -> T {
        let mut progress = Progress::load(work);
        let outcome = change(&mut progress);
        progress.updates = progress.updates.wrapping_add(1);
        if let Ok(json) = serde_json::to_string_pretty(&progress) {
            let _ = crate::files::write(&work.root.join(FILE), json);
        }
        outcome
    }
}
