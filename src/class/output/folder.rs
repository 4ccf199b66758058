//! The output folder of `kata grade`. Each file is written whole or not at all, and holds no time.

use super::run_options::{REVEAL, RunOptions, SPLIT_MARKS};
use super::section_sheets::{self, SECTIONS};
use super::summary::{SUMMARY, StudentSummary, Summary, stored};
use super::tables;
use crate::class::gradebook::book::Gradebook;
use crate::class::gradebook::details::Details;
use crate::class::gradebook::marks::Marks;
use crate::class::input::ignored::Ignored;
use crate::class::input::people::Person;
use crate::class::input::worksheet::Worksheet;
use crate::course::{Files, Kata};
use crate::error::{AtPath, Error, Result};
use crate::files::{self, UNFINISHED};
use crate::report;
use crate::result::Grade;
use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

pub(crate) const GRADES: &str = "grades.csv";
pub(crate) const CANVAS: &str = "canvas.csv";
const MOODLE: &str = "moodle.csv";
const IGNORED: &str = "ignored.csv";
const MARKS: &str = "marks.json";
const MARKS_SHEET: &str = "marks.csv";
const FEEDBACK: &str = "feedback.txt";
pub(crate) const MOODLE_FEEDBACK: &str = "moodle-feedback.zip";
const RESULT: &str = "result.json";

/// The folder that `--out` names.
pub struct OutputFolder {
    pub folder: PathBuf,
    last: Summary,
}

/// A score that is not what the last whole run gave.
pub struct ScoreChange {
    pub student: String,
    pub old: Option<f64>,
    pub new: Option<f64>,
}

/// The marks that an output folder has stored.
pub(crate) fn marks_in(folder: &Path) -> Result<Marks> {
    Ok(stored(&folder.join(MARKS), Marks::is_readable)?.unwrap_or_default())
}

/// The sheets of an output folder that people fill in.
pub(crate) fn marks_sheets_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut sheets = vec![folder.join(MARKS_SHEET)];
    sheets.retain(|sheet| sheet.exists());
    sheets.extend(section_sheets::present(folder)?);
    Ok(sheets)
}

/// Whether the path is one of the tables or stored files of an output folder.
pub(crate) fn is_graders_file(path: &Path) -> bool {
    let Ok(path) = dunce::canonicalize(path) else { return false };
    let Some(folder) = path.ancestors().take(3).find(|folder| folder.join(SUMMARY).exists()) else {
        return false;
    };
    let names = [SUMMARY, MARKS, MARKS_SHEET, GRADES, CANVAS, MOODLE, IGNORED, SECTIONS];
    names.iter().any(|name| path.starts_with(folder.join(name)))
}

/// Removes the file, if it is there.
fn remove(path: &Path) -> Result<()> {
    match std::fs::remove_file(path) {
        Err(why) if why.kind() == ErrorKind::NotFound => Ok(()),
        result => result.writing(path),
    }
}

impl OutputFolder {
    pub fn open(folder: &Path, kata: &Kata) -> Result<OutputFolder> {
        if folder.is_file() {
            return Err(Error::Usage(format!("{} is a file; give --out a folder", folder.display())));
        }
        let last = Summary::read(folder)?.unwrap_or(Summary::new(&kata.id));
        if last.kata != kata.id {
            return Err(Error::Usage(format!(
                "{} already has the grades of {}; give --out another folder",
                folder.display(),
                last.kata
            )));
        }
        Ok(OutputFolder { folder: folder.to_owned(), last })
    }

    pub fn marks(&self) -> Result<Marks> {
        marks_in(&self.folder)
    }

    /// Records the parts of this run.
    /// An override is a total, and means nothing for other parts than it was given for.
    pub fn choose_parts(&mut self, mut only: Vec<String>, marks: &Marks) -> Result<()> {
        only.sort();
        if only != self.last.only && !self.last.scores.is_empty() && marks.has_override() {
            return Err(Error::Usage(format!(
                "{} has overrides for another choice of --only; give --out another folder",
                self.folder.display()
            )));
        }
        self.last.only = only;
        Ok(())
    }

    /// Keeps this run's options for the next run, and returns how they differ from the last run's.
    pub(crate) fn remember(&mut self, options: RunOptions) -> Vec<String> {
        let differences = self.last.options.as_ref().map(|last| options.differences_from(last));
        self.last.options = Some(options);
        differences.unwrap_or_default()
    }

    /// Keeps who the students are and whose score is final, for `kata gradebook`.
    pub(crate) fn remember_students(&mut self, students: BTreeMap<String, StudentSummary>) {
        self.last.students = students;
    }

    pub(crate) fn section_sheets(&self) -> Result<Vec<PathBuf>> {
        section_sheets::present(&self.folder)
    }

    /// Writes a marks sheet for each section if the run asks for that, and removes the last run's other sheets.
    ///
    /// Call it only when the sheets have been read, and their marks are stored.
    pub(crate) fn write_section_sheets(
        &mut self,
        kata: &Kata,
        book: &Gradebook,
        details: &Details,
        marks: &Marks,
    ) -> Result<()> {
        let folder = self.folder.join(SECTIONS);
        let sheets =
            if self.has_option(SPLIT_MARKS) { section_sheets::split(book, details) } else { Vec::new() };
        let names: Vec<String> = sheets.iter().map(|sheet| sheet.name.clone()).collect();
        for path in self.section_sheets()? {
            let is_among = |names: &[String]| names.iter().any(|name| path.ends_with(name));
            if is_among(&self.last.section_sheets) && !is_among(&names) {
                remove(&path)?;
            }
        }
        for sheet in sheets {
            let bytes = tables::marks(kata, &sheet.rows, details, marks, |id, file| self.write_up(id, file));
            files::write(&folder.join(&sheet.name), bytes)?;
        }
        self.last.section_sheets = names;
        Ok(())
    }

    /// Whether the options that were last remembered have this flag.
    fn has_option(&self, flag: &str) -> bool {
        self.last.options.as_ref().is_some_and(|options| options.has(flag))
    }

    pub fn marks_sheet(&self) -> PathBuf {
        self.folder.join(MARKS_SHEET)
    }

    pub(crate) fn student(&self, id: &str, file: &str) -> PathBuf {
        self.folder.join("students").join(id).join(file)
    }

    /// The path of a stored grade. It is apart from the student's folder, since it has the details of hidden checks.
    pub(crate) fn record(&self, id: &str) -> PathBuf {
        self.folder.join("records").join(format!("{id}.json"))
    }

    pub(crate) fn write_result(&self, id: &str, grade: &Grade) -> Result<()> {
        files::write(&self.student(id, RESULT), report::json(&grade.clone().redacted()))
    }

    /// Removes what was made of an earlier hand-in.
    pub(crate) fn forget(&self, id: &str, kata: &Kata) -> Result<()> {
        remove(&self.record(id))?;
        remove(&self.student(id, RESULT))?;
        for file in kata.documents() {
            if let Some(copy) = self.write_up(id, file) {
                remove(&self.student(id, &copy))?;
            }
        }
        Ok(())
    }

    /// The name of the student's copy of the write-up `file`, which may have another extension.
    pub(crate) fn write_up(&self, id: &str, file: &str) -> Option<String> {
        let copies = std::fs::read_dir(self.student(id, "")).ok()?.flatten();
        let mut names = copies.map(|copy| copy.file_name().to_string_lossy().into_owned());
        if self.student(id, file).exists() {
            return Some(file.to_owned());
        }
        names.find(|name| {
            Path::new(name).file_stem() == Path::new(file).file_stem() && name != RESULT && name != FEEDBACK
        })
    }

    /// Writes all that is about the whole class, and returns the names of the files to upload.
    ///
    /// `canvas_column` heads the scores in Canvas's file.
    pub fn write(
        &self,
        kata: &Kata,
        book: &Gradebook,
        marks: &Marks,
        canvas_column: &str,
        worksheet: Option<&Worksheet>,
    ) -> Result<Vec<&'static str>> {
        self.write_with_details(kata, book, &Details::new(book, marks), marks, canvas_column, worksheet)
    }

    /// [`OutputFolder::write`], with the sections and leads that the run has added to the details.
    pub(crate) fn write_with_details(
        &self,
        kata: &Kata,
        book: &Gradebook,
        details: &Details,
        marks: &Marks,
        canvas_column: &str,
        worksheet: Option<&Worksheet>,
    ) -> Result<Vec<&'static str>> {
        // The sheet first: were the run killed in between, the next would take the new marks from it.
        let sheet = tables::marks(kata, &book.by_id(), details, marks, |id, file| self.write_up(id, file));
        files::write(&self.marks_sheet(), sheet)?;
        files::write(&self.folder.join(MARKS), report::json(marks))?;
        files::write(&self.folder.join(GRADES), tables::grades(book, details))?;
        let moodle_feedback = self.write_feedback(book, details)?;
        let uploads = [
            (CANVAS, tables::canvas(book, details, canvas_column)),
            (MOODLE, worksheet.map(|worksheet| worksheet.filled(book))),
            (MOODLE_FEEDBACK, moodle_feedback),
        ];
        let mut written = Vec::new();
        for (name, bytes) in uploads {
            let path = self.folder.join(name);
            if let Some(bytes) = bytes {
                files::write(&path, bytes)?;
                written.push(name);
            } else {
                // One left by an earlier run could hold old scores.
                remove(&path)?;
            }
        }
        Ok(written)
    }

    /// Writes each student's feedback. Returns the same as a zip for Moodle, if anyone has a Moodle id.
    fn write_feedback(&self, book: &Gradebook, details: &Details) -> Result<Option<Vec<u8>>> {
        let mut for_moodle = Files::new();
        for row in &book.rows {
            if row.finding.is_none() && row.overridden.is_none() {
                continue;
            }
            let comments = &details.of(row).line_comments;
            let feedback = tables::feedback(row, comments, book.max, self.has_option(REVEAL));
            files::write(&self.student(&row.person.id, FEEDBACK), &feedback)?;
            if let Some(id) = &row.person.moodle {
                let name = Person::new(&row.person.name.replace('_', " ")).id;
                for_moodle
                    .insert(format!("{name}_{id}_assignsubmission_file_/{FEEDBACK}"), feedback.into_bytes());
            }
        }
        if for_moodle.is_empty() {
            return Ok(None);
        }
        Ok(Some(files::zipped(&for_moodle)?))
    }

    pub(crate) fn write_ignored(&self, ignored: &[Ignored]) -> Result<()> {
        files::write(&self.folder.join(IGNORED), tables::ignored(ignored))
    }

    /// Ends a whole run, and returns the scores that it changed.
    pub fn close(self, book: &Gradebook) -> Result<Vec<ScoreChange>> {
        let scores: BTreeMap<String, Option<f64>> =
            book.rows.iter().map(|row| (row.person.id.clone(), row.score())).collect();
        let mut changes = Vec::new();
        for (id, &old) in &self.last.scores {
            let new = scores.get(id).copied().flatten();
            if old != new {
                changes.push(ScoreChange { student: id.clone(), old, new });
            }
        }
        self.remove_unfinished_files()?;
        files::write(&self.folder.join(SUMMARY), report::json(&Summary { scores, ..self.last }))?;
        Ok(changes)
    }

    /// Removes the half-written files that a killed run has left.
    fn remove_unfinished_files(&self) -> Result<()> {
        for file in walkdir::WalkDir::new(&self.folder).max_depth(3).into_iter().flatten() {
            if file.file_name().to_string_lossy().starts_with(UNFINISHED) {
                remove(file.path())?;
            }
        }
        Ok(())
    }
}
