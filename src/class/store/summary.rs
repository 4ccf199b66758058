//! `class.json`: the marks, and what the last whole run found. The next run and `kata gradebook` read it.

use super::differences::ClassDifference;
use super::first_format;
use super::own_files::Digests;
use super::run_options::{self, RunOptions, Ways};
use crate::class::gradebook::row::Row;
use crate::class::marks::stored::Marks;
use crate::class::people::canvas_gradebook::PointsPossible;
use crate::class::people::concern::Doubt;
use crate::class::people::concern::{Concern, Heading};
use crate::class::people::person::{Person, plain_key};
use crate::error::{AtPath, Error, Result};
use crate::text::printable;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const FORMAT: u32 = 2;
const FIRST_FORMAT: u32 = 1;
pub(super) const SUMMARY: &str = "class.json";

/// The marks, and what the last whole run found.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Summary {
    format: u32,
    pub(crate) kata: String,
    /// The parts of a checkpoint.
    pub(crate) only: Vec<String>,
    /// The highest score without extra credit. `None` in a folder of the first format.
    #[serde(default)]
    pub(crate) max: Option<f64>,
    /// From Canvas's gradebook, if that was the roster.
    #[serde(default, skip_serializing_if = "PointsPossible::is_empty")]
    pub(crate) points_possible: PointsPossible,
    pub(crate) scores: BTreeMap<String, Option<f64>>,
    /// `None` in a folder from a grader that did not store them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) options: Option<RunOptions>,
    /// The files that were given with `--marks`, for as long as they are what was taken in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) marks_files: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    relative_paths: Ways,
    /// By id. Empty in a folder from a grader that did not store them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) students: BTreeMap<String, StudentSummary>,
    #[serde(default)]
    pub(crate) marks: Marks,
    /// What `kata compare` found when it last ran.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) differences: Option<Vec<ClassDifference>>,
    /// The files that the grader has written.
    #[serde(default)]
    pub(crate) files: Digests,
    /// The files that the run was about to write. Empty once it has ended.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) unwritten: Digests,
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
    Excused,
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
    /// Whether the row stands for a whole team.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_team: bool,
    /// Who is in that team, by id. Empty if that is not known.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) members: BTreeMap<String, StudentSummary>,
    /// The commit that dates the work. With `--at-deadline`, it has the work that was graded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) commit: Option<String>,
}

/// Reads a JSON file of an earlier run.
pub(super) fn parse<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let json = std::fs::read(path).reading(path)?;
    serde_json::from_slice(&json).map_err(|why| damaged(path, &why.to_string()))
}

pub(super) fn damaged(path: &Path, why: &str) -> Error {
    Error::Usage(format!(
        "{} is damaged, or from a newer kata ({}); restore it, or upgrade the grader",
        path.display(),
        printable(why)
    ))
}

impl Summary {
    /// The summary before the first run.
    pub(super) fn new(kata: &str) -> Summary {
        Summary { kata: kata.to_owned(), ..Summary::default() }
    }

    /// `None` if no whole run has stored anything in the folder.
    pub(super) fn read(folder: &Path) -> Result<Option<Summary>> {
        let path = folder.join(SUMMARY);
        if !path.exists() {
            return Ok(None);
        }
        let mut summary: Summary = parse(&path)?;
        match summary.format {
            FORMAT => {}
            FIRST_FORMAT => first_format::complete(&mut summary, folder)?,
            _ => return Err(damaged(&path, "its format is not known")),
        }
        if let Some(damage) = summary.marks.damage() {
            return Err(damaged(&path, &damage));
        }
        let new_places = run_options::new_places(folder, &summary.relative_paths);
        for path in summary.paths_mut() {
            if let Some(new_place) = new_places.get(path) {
                path.clone_from(new_place);
            }
        }
        Ok(Some(summary))
    }

    pub(super) fn write(&mut self, folder: &Path) -> Result<()> {
        self.format = FORMAT;
        let with_way = |path: &mut String| Some((path.clone(), run_options::way(folder, path)?));
        self.relative_paths = self.paths_mut().filter_map(with_way).collect();
        crate::files::write_durably(&folder.join(SUMMARY), crate::report::json(self).as_bytes())
    }

    fn paths_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.options.iter_mut().flat_map(RunOptions::paths_mut).chain(&mut self.marks_files)
    }

    /// Whether the last run was stopped before it had written all its files.
    pub(crate) fn is_unfinished(&self) -> bool {
        !self.unwritten.is_empty()
    }

    /// Whether the file is as the grader wrote it.
    pub(super) fn has_written(&self, path: &str, digest: &String) -> bool {
        self.files.get(path) == Some(digest) || self.unwritten.get(path) == Some(digest)
    }

    /// A warning for each file of marks that has been saved again since it was taken in.
    pub(crate) fn changed_marks_files(&self) -> Vec<String> {
        let warning = |path: &String| {
            format!(
                "{path} has changed since its marks were taken in, and is not read again; if the changes are for {}, \
                 pass it to `kata regrade` with --marks",
                self.kata
            )
        };
        let has_changed =
            |path: &&String| std::fs::read(path).is_ok_and(|bytes| !self.marks.has_read(&bytes));
        self.marks_files.iter().filter(has_changed).map(warning).collect()
    }

    /// Remembers these files of marks. Forgets those that have changed, and returns a warning for each.
    pub(super) fn add_marks_files(&mut self, named: &[PathBuf]) -> Vec<String> {
        let warnings = self.changed_marks_files();
        self.marks_files.retain(|path| std::fs::read(path).is_ok_and(|bytes| self.marks.has_read(&bytes)));
        self.marks_files.extend(named.iter().map(|path| run_options::full(path)));
        self.marks_files.sort();
        self.marks_files.dedup();
        warnings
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
        if row.is_excused() {
            ScoreState::Excused
        } else if row.upload().is_some() {
            ScoreState::Final
        } else if row.score().is_some() {
            ScoreState::Waits
        } else if row.has(Heading::Fault) {
            ScoreState::GraderFailed
        } else if row.finding.is_some() {
            ScoreState::NothingToGrade
        } else if has_signs_of_work(row) || is_decided_in_moodle(row) {
            ScoreState::MayHaveHandedIn
        } else {
            ScoreState::NothingHandedIn
        }
    }
}

/// Whether a student with no hand-in has more time, or a grade that staff have set.
fn is_decided_in_moodle(row: &Row) -> bool {
    row.person.has_extension || row.concerns.contains(&Concern::Doubt(Doubt::LockedInMoodle))
}

/// Whether a student with no hand-in may have had one. Marks for a hand-in that is gone say so too.
fn has_signs_of_work(row: &Row) -> bool {
    let is_sign =
        |concern: &Concern| matches!(concern, Concern::MayHaveHandedIn(_) | Concern::ChangedSinceMarked(_));
    row.concerns.iter().any(is_sign) || row.manual.values().flatten().any(|points| *points > 0.0)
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
            members: BTreeMap::new(),
            commit: None,
        }
    }

    pub(crate) fn of(row: &Row) -> StudentSummary {
        StudentSummary::of_person(&row.person, ScoreState::of(row))
    }

    fn of_person(person: &Person, state: ScoreState) -> StudentSummary {
        let member = |it: &Person| (it.id.clone(), StudentSummary::of_person(it, state));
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
            section: person.section(),
            is_team: person.is_team,
            members: person.members.iter().map(member).collect(),
            commit: person.commit.as_ref().map(|commit| commit.id.clone()),
            state,
        }
    }
}
