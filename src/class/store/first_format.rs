//! Opens a results folder of the first format, which kept the marks in `marks.json` and had no list of its files.

use super::own_files::{
    CANVAS, Digests, FEEDBACK, GRADES, IGNORED, MARKS_SHEET, MOODLE, MOODLE_FEEDBACK, PAGE, RESULT, SECTIONS,
    STUDENTS, digest_of,
};
use super::summary::{SUMMARY, Summary, damaged, parse};
use crate::class::marks::stored::Marks;
use crate::course::Kata;
use crate::error::{Error, Result};
use crate::result::Grade;
use serde::Deserialize;
use std::path::{Path, PathBuf};

pub(super) const MARKS: &str = "marks.json";
const LAST_FORMAT_OF_MARKS: u32 = 2;

#[derive(Deserialize)]
struct MarksFile {
    format: u32,
    #[serde(flatten)]
    marks: Marks,
}

/// What the first format of `class.json` has, and the current one does not.
#[derive(Default, Deserialize)]
struct OldFields {
    #[serde(default)]
    section_sheets: Vec<String>,
}

/// Completes a summary of the first format.
pub(super) fn complete(summary: &mut Summary, folder: &Path) -> Result<()> {
    let path = folder.join(MARKS);
    if !path.exists() {
        return Err(Error::Usage(format!(
            "{} is missing, and it has the marks and the comments on lines; restore it, or grade into a new \
             folder and pass the old {MARKS_SHEET} with --marks",
            path.display()
        )));
    }
    summary.marks = marks_in(&path)?;
    if let Some(options) = &mut summary.options {
        summary.marks_files = options.take_marks_files();
    }
    Ok(())
}

/// The highest score, which this format kept only in each student's result.
pub(crate) fn max(summary: &Summary, folder: &Path) -> Option<f64> {
    let result_of = |id: &String| parse::<Grade>(&folder.join(STUDENTS).join(id).join(RESULT)).ok();
    summary.scores.keys().find_map(result_of).map(|grade| grade.max)
}

fn marks_in(path: &Path) -> Result<Marks> {
    let file: MarksFile = parse(path)?;
    if file.format > LAST_FORMAT_OF_MARKS {
        return Err(damaged(path, "its format is not known"));
    }
    match file.marks.damage() {
        Some(damage) => Err(damaged(path, &damage)),
        None => Ok(file.marks),
    }
}

/// The marks of a run that was stopped just before it wrote its `class.json`.
pub(super) fn marks_without_summary(folder: &Path) -> Option<Marks> {
    marks_in(&folder.join(MARKS)).ok()
}

/// The files about the whole class, known by their names.
pub(super) fn class_files(folder: &Path) -> Result<Digests> {
    let mut files = Digests::new();
    for name in [MARKS, GRADES, CANVAS, MOODLE, MOODLE_FEEDBACK, IGNORED, PAGE] {
        adopt(&mut files, folder, name.to_owned())?;
    }
    let OldFields { section_sheets } = parse(&folder.join(SUMMARY)).unwrap_or_default();
    let sheets = section_sheets.iter().map(|name| format!("{SECTIONS}/{name}"));
    files.extend(sheets.chain([MARKS_SHEET.to_owned()]).map(may_be_edited));
    Ok(files)
}

/// The files in `students/`. Shards wrote them too, so they may be there without any file about the whole class.
pub(super) fn students_files(folder: &Path, kata: &Kata, ids: &[&String]) -> Result<Digests> {
    let mut files = Digests::new();
    for student in entries(&folder.join(STUDENTS)) {
        let id = name_of(&student);
        if !ids.contains(&&id) && parse::<Grade>(&student.join(RESULT)).is_err() {
            continue;
        }
        for file in entries(&student) {
            let name = name_of(&file);
            let path = format!("{STUDENTS}/{id}/{name}");
            if name == RESULT || name == FEEDBACK {
                adopt(&mut files, folder, path)?;
            } else if kata.documents().any(|document| document == name) {
                files.extend([may_be_edited(path)]);
            }
        }
    }
    Ok(files)
}

fn adopt(files: &mut Digests, folder: &Path, path: String) -> Result<()> {
    if let Some(digest) = digest_of(&folder.join(&path))? {
        files.insert(path, digest);
    }
    Ok(())
}

/// A file that people write in. No file has the empty digest, so it counts as changed.
fn may_be_edited(path: String) -> (String, String) {
    (path, String::new())
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
