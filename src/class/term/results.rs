//! One results folder, as `kata gradebook` sees it. Scores come from `class.json`, which no spreadsheet has saved.

use super::sheets;
use crate::class::people::canvas_gradebook::PointsPossible;
use crate::class::people::roster::Roster;
use crate::class::store::first_format;
use crate::class::store::lock::Lock;
use crate::class::store::summary::{ScoreState, StudentSummary, Summary};
use crate::error::{AtPath, Error, Result};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The headers that the joined table has of its own.
pub(super) const STUDENT: &str = "student";
pub(super) const TOTAL: &str = "total";

/// One folder, which is one column of the joined table.
pub(crate) struct Results {
    pub(super) folder: PathBuf,
    pub(super) column: String,
    pub(super) kata: String,
    pub(super) only: Vec<String>,
    /// The highest score without extra credit. `None` in an older folder that has lost its students' results.
    pub(super) max: Option<f64>,
    pub(super) canvas_column: Option<String>,
    pub(super) points_possible: PointsPossible,
    pub(super) entries: Vec<TermEntry>,
    /// What the instructor should know of the folder.
    pub(crate) warnings: Vec<String>,
}

impl Results {
    /// Reads the folders, and gives each a column name of its own. `say` is told of any wait for a run.
    pub(crate) fn open_all(folders: &[PathBuf], say: &dyn Fn(&str)) -> Result<Vec<Results>> {
        let mut all: Vec<Results> = Vec::new();
        for folder in folders {
            let mut results = Results::open(folder, say)?;
            if all.iter().any(|other| other.folder == results.folder) {
                return Err(Error::Usage(format!(
                    "{} is given twice; give each folder once",
                    folder.display()
                )));
            }
            if let Some(other) = all.iter().find(|it| it.kata == results.kata && it.only == results.only) {
                results.warnings.push(format!(
                    "{} and {} have the same parts of {}, and both count in the total",
                    other.folder.display(),
                    results.folder.display(),
                    results.kata
                ));
            }
            all.push(results);
        }
        rename_shared_columns(&mut all, |at, all| format!("{} ({})", all[at].kata, all[at].folder_name()));
        rename_shared_columns(&mut all, |at, all| format!("{} ({})", all[at].kata, folders[at].display()));
        Ok(all)
    }

    fn open(folder: &Path, say: &dyn Fn(&str)) -> Result<Results> {
        let _lock = Lock::for_reading(folder, say)?;
        let summary = Summary::of_results(folder)?;
        let mut entries = Vec::new();
        for (id, &score) in &summary.scores {
            let student = summary.students.get(id).cloned().unwrap_or(StudentSummary::new(ScoreState::Waits));
            entries.push(TermEntry { id: id.clone(), score, student, held: None });
        }
        let mut warnings = summary.changed_marks_files();
        if summary.students.is_empty() {
            sheets::read_states(folder, &mut entries)?;
        } else if summary.is_unfinished() {
            warnings.push(format!(
                "the last run in {} was stopped. Its scores are used, but grades.csv, the feedback and the uploads \
                 there may be out of date; run `kata regrade` on it",
                folder.display()
            ));
        } else {
            warnings.extend(sheets::edits_of_grades(folder, &entries));
        }
        sheets::hold_new_marks(folder, &summary, &mut entries)?;
        let entries = entries.into_iter().flat_map(TermEntry::for_each_member).collect();
        let max = summary.max.or_else(|| first_format::max(&summary, folder));
        let points_possible = points_possible(&summary);
        let Summary { kata, only, options, .. } = summary;
        let canvas_column = options.and_then(|options| options.values("--canvas-column").first().cloned());
        let folder = dunce::canonicalize(folder).reading(folder)?;
        Ok(Results {
            folder,
            column: kata.clone(),
            kata,
            only,
            max,
            canvas_column,
            points_possible,
            entries,
            warnings,
        })
    }

    /// Refuses a folder whose scores can't be scaled.
    pub(super) fn require_max(&self) -> Result<()> {
        if self.max.is_some() {
            return Ok(());
        }
        let folder = self.folder.display();
        Err(Error::Usage(format!("{folder} does not say what its kata is worth; grade that class again")))
    }

    pub(super) fn folder_name(&self) -> String {
        self.folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}

/// A folder of the first format did not store them, so they are read from its roster if that is still there.
fn points_possible(summary: &Summary) -> PointsPossible {
    if summary.max.is_none()
        && let Some(path) = summary.options.as_ref().and_then(|options| options.values("--roster").first())
        && let Ok(roster) = Roster::open(Path::new(path), &summary.kata)
    {
        return roster.points_possible;
    }
    summary.points_possible.clone()
}

/// Renames each column whose name is another's too.
fn rename_shared_columns(all: &mut [Results], new_name: impl Fn(usize, &[Results]) -> String) {
    let mut holders = BTreeMap::from([(STUDENT.to_owned(), 1), (TOTAL.to_owned(), 1)]);
    for results in all.iter() {
        *holders.entry(results.column.clone()).or_default() += 1;
    }
    for at in 0..all.len() {
        if holders[&all[at].column] > 1 {
            all[at].column = new_name(at, all);
        }
    }
}

/// One row of a results folder.
pub(super) struct TermEntry {
    pub(super) id: String,
    pub(super) score: Option<f64>,
    pub(super) student: StudentSummary,
    /// Why the stored score can't be used, whatever its state.
    pub(super) held: Option<String>,
}

impl TermEntry {
    /// A team's row counts for each of its members, if they are known.
    fn for_each_member(self) -> Vec<TermEntry> {
        if self.student.members.is_empty() {
            return vec![self];
        }
        let of_member = |(id, student)| TermEntry { id, score: self.score, student, held: self.held.clone() };
        self.student.members.into_iter().map(of_member).collect()
    }
}
