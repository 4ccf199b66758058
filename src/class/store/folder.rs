//! The results folder, which changes in one step.
//!
//! `class.json` is the truth about marks and scores, and replacing it is that step. The other files follow it. If a run
//! is stopped before they all have, `class.json` says so, and the next run makes them again.

use super::first_format;
use super::lock::Lock;
use super::own_files::{
    CANVAS, Content, Contents, Digests, GRADES, IGNORED, MARKS_SHEET, MOODLE, PAGE, Plan, RECORDS,
    SECTION_PREFIX, SECTIONS, STUDENTS, digest_of, keep_copy, not_ours,
};
use super::summary::{SUMMARY, Summary};
use crate::class::marks::intake::{EditedSheet, Source};
use crate::class::people::person::People;
use crate::course::Kata;
use crate::error::{AtPath, Error, Result};
use crate::files::{self, UNFINISHED};
use crate::judge;
use crate::read::LARGEST_DOCUMENT;
use std::path::{Path, PathBuf};

/// The folder that `--out` names, for a run that has it to itself.
pub(crate) struct ResultsFolder<'a> {
    pub(crate) path: &'a Path,
    kata: &'a Kata,
    /// What the last run stored. This run changes it, and [`ResultsFolder::commit`] stores it again.
    pub(crate) summary: Summary,
    /// The sheets that people fill in, as this run has read them.
    sheets: Digests,
    _lock: Lock,
}

/// The digest of each sheet that people fill in.
fn sheets_in(folder: &Path) -> Result<Digests> {
    let mut sheets = Digests::new();
    for path in [MARKS_SHEET.to_owned()].into_iter().chain(section_sheets_in(folder)?) {
        if let Some(digest) = digest_of(&folder.join(&path))? {
            sheets.insert(path, digest);
        }
    }
    Ok(sheets)
}

/// The sheets that may have marks which no run has taken in.
pub(crate) fn edited_sheets_in(folder: &Path, summary: &Summary) -> Result<Vec<PathBuf>> {
    let mut sheets = sheets_in(folder)?;
    sheets.retain(|path, digest| !summary.has_written(path, digest));
    Ok(sheets.keys().map(|path| folder.join(path)).collect())
}

/// Whether the path is one of the tables or stored files of a results folder.
pub(crate) fn is_graders_file(path: &Path) -> bool {
    let Ok(path) = dunce::canonicalize(path) else { return false };
    let Some(folder) = path.ancestors().take(3).find(|folder| folder.join(SUMMARY).exists()) else {
        return false;
    };
    let names = [SUMMARY, first_format::MARKS, MARKS_SHEET, GRADES, CANVAS, MOODLE, IGNORED, SECTIONS];
    names.iter().any(|name| path.starts_with(folder.join(name)))
}

/// The folder's summary, if it has one. It is an error if that is of another kata.
pub(crate) fn summary_for(folder: &Path, kata: &Kata) -> Result<Option<Summary>> {
    let Some(summary) = Summary::read(folder)? else { return Ok(None) };
    if summary.kata != kata.id {
        return Err(Error::Usage(format!(
            "{} already has the grades of {}; give --out another folder",
            folder.display(),
            summary.kata
        )));
    }
    Ok(Some(summary))
}

impl<'a> ResultsFolder<'a> {
    pub(crate) fn open(path: &'a Path, kata: &'a Kata, lock: Lock) -> Result<ResultsFolder<'a>> {
        let mut summary = match summary_for(path, kata)? {
            Some(summary) => summary,
            None => Summary::new(&kata.id),
        };
        if summary.files.is_empty() && summary.unwritten.is_empty() {
            find_own_files(&mut summary, path, kata)?;
        }
        count_what_a_stopped_run_wrote(&mut summary, path)?;
        // Every run writes these, so there is no need to grade the class before saying so.
        for name in [MARKS_SHEET, GRADES, IGNORED, PAGE] {
            if path.join(name).exists() && !summary.files.contains_key(name) {
                return Err(not_ours(&path.join(name)));
            }
        }
        Ok(ResultsFolder { path, kata, summary, sheets: sheets_in(path)?, _lock: lock })
    }

    /// Takes in the folder's own sheets and the files that `--marks` names. Returns what to tell of it.
    pub(crate) fn take_marks(&mut self, named: &[PathBuf], class: &mut People) -> Result<Vec<String>> {
        let mut edited = Vec::new();
        for (path, digest) in &self.sheets {
            if self.summary.has_written(path, digest) {
                continue;
            }
            // A section's sheet may be an old copy that a marker has put back.
            let had_all_marks = path == MARKS_SHEET && !self.summary.unwritten.contains_key(path);
            let source = if had_all_marks { Source::ResultsFolder } else { Source::HandedBack };
            edited.push(EditedSheet { path: self.path.join(path), source });
        }
        let named: Vec<PathBuf> = named.iter().filter(|path| !self.is_own_sheet(path)).cloned().collect();
        self.summary.marks.follow(class);
        let intake = self.summary.marks.take(&edited, &named, self.kata, class)?;
        // A sheet whose marks are taken in has nothing left that would be lost with it.
        for (path, digest) in &self.sheets {
            if self.summary.files.contains_key(path) && !intake.partly_read.contains(&self.path.join(path)) {
                self.summary.files.insert(path.clone(), digest.clone());
            }
        }
        let mut notes = intake.notes;
        notes.extend(self.summary.add_marks_files(&named));
        Ok(notes)
    }

    fn is_own_sheet(&self, file: &Path) -> bool {
        let Ok(file) = dunce::canonicalize(file) else { return false };
        self.sheets.keys().any(|path| dunce::canonicalize(self.path.join(path)).is_ok_and(|own| own == file))
    }

    /// Records the parts of this run.
    /// An override is a total, and means nothing for other parts than it was given for.
    pub(crate) fn choose_parts(&mut self, mut only: Vec<String>) -> Result<()> {
        only.sort();
        let Summary { only: last, scores, marks, .. } = &self.summary;
        if only != *last && !scores.is_empty() && marks.has_override() {
            return Err(Error::Usage(format!(
                "{} has overrides for another choice of --only; give --out another folder",
                self.path.display()
            )));
        }
        self.summary.only = only;
        Ok(())
    }

    /// Stores the summary, and then gives the folder these contents. Returns what to tell of it.
    pub(crate) fn commit(mut self, contents: &Contents) -> Result<Vec<String>> {
        self.require_unchanged_sheets()?;
        self.remove_unfinished_files()?;
        let plan = Plan::new(self.path, &self.summary.files, contents)?;
        let mut notes = Vec::new();
        for path in &plan.edited {
            let copy = keep_copy(self.path, path)?;
            let original = self.path.join(path);
            notes.push(format!(
                "{} had been edited; that version is now {}",
                original.display(),
                copy.display()
            ));
        }
        self.summary.unwritten =
            plan.to_write.iter().map(|path| (path.clone(), plan.digests[path].clone())).collect();
        if !plan.to_write.is_empty() || !plan.to_remove.is_empty() {
            self.summary.write(self.path)?;
            self.carry_out(&plan, contents).map_err(|error| self.marks_are_stored(error))?;
        }
        self.summary.files = plan.digests;
        self.summary.unwritten.clear();
        self.summary.write(self.path)?;
        Ok(notes)
    }

    fn carry_out(&self, plan: &Plan, contents: &Contents) -> Result<()> {
        // The sheets come first, so that there is next to no time in which one could be saved and then replaced.
        let (sheets, others): (Vec<&String>, Vec<&String>) =
            plan.to_write.iter().partition(|path| self.sheets.contains_key(*path));
        self.require_unchanged_sheets()?;
        for path in sheets {
            self.write(path, &contents[path])?;
        }
        for path in plan.to_remove.iter().map(|path| self.path.join(path)) {
            std::fs::remove_file(&path).writing(&path)?;
            // This fails unless the folder is now empty.
            let _ = path.parent().map(std::fs::remove_dir);
        }
        let (write_ups, made): (Vec<&String>, Vec<&String>) =
            others.into_iter().partition(|path| matches!(contents[*path], Content::WriteUp { .. }));
        for path in made {
            self.write(path, &contents[path])?;
        }
        judge::on_every_core(&write_ups, |path| self.write(path, &contents[*path]))?;
        Ok(())
    }

    fn write(&self, path: &str, content: &Content) -> Result<()> {
        let path = self.path.join(path);
        match content {
            Content::Bytes(bytes) => files::write(&path, bytes),
            Content::WriteUp { handin, name, digest } => {
                let submission = handin.read(self.kata)?;
                match submission.documents.get(name) {
                    Some(document) if document.digest == *digest => {
                        files::write(&path, document.entry.bytes(LARGEST_DOCUMENT)?)
                    }
                    _ => Err(Error::Usage(format!("{} was changed during the run", handin.label))),
                }
            }
            Content::Unchanged { .. } => Ok(()),
        }
    }

    fn marks_are_stored(&self, error: Error) -> Error {
        Error::Fault(format!(
            "{error}. The marks and scores are stored, but the other files in {} are out of date until you run \
             `kata regrade` on it",
            self.path.display()
        ))
    }

    /// Stops the run before it replaces a sheet that was saved after it was read.
    fn require_unchanged_sheets(&self) -> Result<()> {
        for (path, digest) in sheets_in(self.path)? {
            if self.sheets.get(&path) != Some(&digest) {
                return Err(Error::Usage(format!(
                    "{path} was saved during the run; the results are kept, so run the command again"
                )));
            }
        }
        Ok(())
    }

    /// Removes the half-written files that a killed run has left in the folders that the grader writes in.
    fn remove_unfinished_files(&self) -> Result<()> {
        let is_ours = |entry: &walkdir::DirEntry| {
            let is_own_folder = [STUDENTS, SECTIONS, RECORDS].iter().any(|name| entry.file_name() == *name);
            entry.depth() != 1 || !entry.file_type().is_dir() || is_own_folder
        };
        for file in walkdir::WalkDir::new(self.path).max_depth(3).into_iter().filter_entry(is_ours).flatten()
        {
            if file.file_type().is_file() && file.file_name().to_string_lossy().starts_with(UNFINISHED) {
                std::fs::remove_file(file.path()).writing(file.path())?;
            }
        }
        Ok(())
    }
}

/// For a folder that has no list of the grader's files: a new one, or one of the first format.
fn find_own_files(summary: &mut Summary, folder: &Path, kata: &Kata) -> Result<()> {
    let mut is_old_folder = folder.join(SUMMARY).exists();
    if !is_old_folder && let Some(marks) = first_format::marks_without_summary(folder) {
        summary.marks = marks;
        is_old_folder = true;
    }
    if is_old_folder {
        summary.files = first_format::class_files(folder)?;
    }
    let ids: Vec<&String> = summary.scores.keys().collect();
    let students_files = first_format::students_files(folder, kata, &ids)?;
    summary.files.extend(students_files);
    Ok(())
}

/// Moves each file that a stopped run did write from `unwritten` to `files`.
fn count_what_a_stopped_run_wrote(summary: &mut Summary, folder: &Path) -> Result<()> {
    for (path, digest) in std::mem::take(&mut summary.unwritten) {
        match digest_of(&folder.join(&path))? {
            Some(found) if found == digest => {
                summary.files.insert(path, digest);
            }
            // The run found no file here, so this is its own, which someone has changed since.
            Some(_) if !summary.files.contains_key(&path) => {
                summary.files.insert(path, digest);
            }
            _ => {
                summary.unwritten.insert(path, digest);
            }
        }
    }
    Ok(())
}

/// The sections' sheets that are in the results folder now, by their paths in it.
fn section_sheets_in(out: &Path) -> Result<Vec<String>> {
    let folder = out.join(SECTIONS);
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut paths = Vec::new();
    for entry in std::fs::read_dir(&folder).reading(&folder)? {
        let entry = entry.reading(&folder)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.to_lowercase().starts_with(SECTION_PREFIX) && name.to_lowercase().ends_with(".csv") {
            paths.push(format!("{SECTIONS}/{name}"));
        }
    }
    paths.sort();
    Ok(paths)
}
