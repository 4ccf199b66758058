//! `class.json`: what the last whole run found. The next run, `kata regrade` and `kata gradebook` read it.

use super::run_options::RunOptions;
use crate::class::gradebook::row::Row;
use crate::class::input::concern::Concern;
use crate::class::input::people::plain_key;
use crate::class::input::roster::MAY_BE_THEIRS;
use crate::error::{AtPath, Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const FORMAT: u32 = 1;
pub(super) const SUMMARY: &str = "class.json";

/// What the last whole run found.
#[derive(Serialize, Deserialize)]
pub(crate) struct Summary {
    pub(super) format: u32,
    pub(crate) kata: String,
    /// The parts of a checkpoint.
    pub(crate) only: Vec<String>,
    pub(crate) scores: BTreeMap<String, Option<f64>>,
    /// `None` in a folder from a grader that did not store them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) options: Option<RunOptions>,
    /// By id. Empty in a folder from a grader that did not store them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) students: BTreeMap<String, StudentSummary>,
    /// The names of the sheets that the run wrote for the sections.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) section_sheets: Vec<String>,
}

/// Whether a student's score is final, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ScoreState {
    Final,
    /// It waits for a mark, or is in doubt.
    Waits,
    GraderFailed,
    /// Something was handed in, and it has nothing to grade.
    NothingToGrade,
    NothingHandedIn,
    /// No hand-in was matched to the student, but one could be theirs.
    MayHaveHandedIn,
}

/// Who a student is, and the state of their score.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct StudentSummary {
    pub(crate) state: ScoreState,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) name: String,
    /// Student numbers, logins and addresses.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) keys: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) canvas: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) section: Option<String>,
    /// Whether the row stands for a whole Moodle team.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_team: bool,
}

/// Reads a JSON file of an earlier run. `None` if there is no such file.
pub(super) fn stored<T: DeserializeOwned>(
    path: &Path,
    is_readable: impl Fn(&T) -> bool,
) -> Result<Option<T>> {
    if !path.exists() {
        return Ok(None);
    }
    let json = std::fs::read(path).reading(path)?;
    match serde_json::from_slice(&json) {
        Ok(value) if is_readable(&value) => Ok(Some(value)),
        _ => Err(Error::Usage(format!(
            "{} is damaged, or from a newer kata; restore it, or upgrade the grader",
            path.display()
        ))),
    }
}

impl Summary {
    /// The summary before the first run.
    pub(super) fn new(kata: &str) -> Summary {
        Summary {
            format: FORMAT,
            kata: kata.to_owned(),
            only: Vec::new(),
            scores: BTreeMap::new(),
            options: None,
            students: BTreeMap::new(),
            section_sheets: Vec::new(),
        }
    }

    /// `None` if no whole run has ended in the folder.
    pub(super) fn read(folder: &Path) -> Result<Option<Summary>> {
        stored(&folder.join(SUMMARY), |summary: &Summary| summary.format == FORMAT)
    }

    /// The summary of a folder that the user says has results.
    pub(crate) fn of_results(folder: &Path) -> Result<Summary> {
        if let Some(summary) = Summary::read(folder)? {
            return Ok(summary);
        }
        let why = if !folder.exists() {
            "does not exist"
        } else if folder.is_dir() {
            "has no class.json"
        } else {
            "is not a folder"
        };
        Err(Error::Usage(format!(
            "{} {why}; give the --out folder of a `kata grade` that ran to its end, without --shard",
            folder.display()
        )))
    }
}

impl ScoreState {
    fn of(row: &Row) -> ScoreState {
        if row.upload().is_some() {
            ScoreState::Final
        } else if row.score().is_some() {
            ScoreState::Waits
        } else if row.has(Concern::Fault) {
            ScoreState::GraderFailed
        } else if row.finding.is_some() {
            ScoreState::NothingToGrade
        } else if row.manual.values().flatten().any(|points| *points > 0.0) {
            ScoreState::MayHaveHandedIn
        } else {
            ScoreState::without_handin(&row.attention())
        }
    }

    /// The state of a student who has no hand-in, by the row's `attention`.
    pub(crate) fn without_handin(attention: &str) -> ScoreState {
        // Marks for a hand-in that is gone, too, say that there was one.
        let signs_of_work = [MAY_BE_THEIRS, Concern::ChangedSinceMarked.words()];
        if signs_of_work.iter().any(|sign| attention.contains(sign)) {
            return ScoreState::MayHaveHandedIn;
        }
        ScoreState::NothingHandedIn
    }
}

impl StudentSummary {
    /// A student of whom nothing is known but the state.
    pub(crate) fn new(state: ScoreState) -> StudentSummary {
        StudentSummary {
            state,
            name: String::new(),
            keys: BTreeSet::new(),
            canvas: None,
            section: None,
            is_team: false,
        }
    }

    pub(crate) fn of(row: &Row) -> StudentSummary {
        let person = &row.person;
        let mut keys: BTreeSet<String> = person.keys.iter().cloned().collect();
        // A name is nobody's alone, and a number on Canvas may be another student's number elsewhere.
        keys.retain(|key| plain_key(key) != plain_key(&person.name) && Some(key) != person.canvas.as_ref());
        if person.fits_two_canvas_ids() {
            keys.clear();
        }
        StudentSummary {
            name: person.name.clone(),
            keys,
            canvas: person.canvas.clone(),
            ..StudentSummary::new(ScoreState::of(row))
        }
    }
}
