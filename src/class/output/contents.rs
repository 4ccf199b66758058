//! What a results folder holds after a run. All of it is made from the hand-ins and `class.json`, and holds no time.

use super::own_files::{Content, Contents, Digests};
use super::section_sheets::{self, SECTIONS};
use super::tables;
use crate::class::gradebook::book::Gradebook;
use crate::class::gradebook::handin_result::HandinResult;
use crate::class::gradebook::marks::Marks;
use crate::class::gradebook::row::Row;
use crate::class::input::handin::Handin;
use crate::class::input::ignored::Ignored;
use crate::class::input::people::Person;
use crate::class::input::worksheet::Worksheet;
use crate::course::Kata;
use crate::error::Result;
use crate::files::Files;
use crate::{files, report};
use std::collections::BTreeMap;
use std::path::Path;

pub(crate) const GRADES: &str = "grades.csv";
pub(crate) const CANVAS: &str = "canvas.csv";
pub(super) const MOODLE: &str = "moodle.csv";
pub(crate) const MOODLE_FEEDBACK: &str = "moodle-feedback.zip";
pub(super) const IGNORED: &str = "ignored.csv";
pub(super) const MARKS_SHEET: &str = "marks.csv";
pub(super) const PAGE: &str = "report.html";
pub(super) const STUDENTS: &str = "students";
/// The stored grades. They are apart from the students' folders, since they have the details of hidden checks.
pub(crate) const RECORDS: &str = "records";
pub(super) const FEEDBACK: &str = "feedback.txt";
pub(super) const RESULT: &str = "result.json";

/// What the files are made from.
pub(crate) struct ClassFiles<'a> {
    pub(crate) kata: &'a Kata,
    pub(crate) book: &'a Gradebook<'a>,
    pub(crate) handins: &'a [Handin],
    pub(crate) ignored: &'a [Ignored],
    pub(crate) worksheet: Option<&'a Worksheet>,
    /// Heads the scores in Canvas's file.
    pub(crate) canvas_column: &'a str,
    pub(crate) split_marks: bool,
    pub(crate) reveal: bool,
}

/// The name of the student's copy of the write-up `file`, which may have another extension.
pub(crate) fn write_up(row: &Row, file: &str) -> Option<String> {
    let copies = &row.graded()?.write_ups;
    if copies.contains_key(file) {
        return Some(file.to_owned());
    }
    copies.keys().find(|name| Path::new(name).file_stem() == Path::new(file).file_stem()).cloned()
}

/// The names of the files to upload.
pub(crate) fn uploads(contents: &Contents) -> Vec<&'static str> {
    [CANVAS, MOODLE, MOODLE_FEEDBACK].into_iter().filter(|name| contents.contains_key(*name)).collect()
}

fn students_file(row: &Row, name: &str) -> String {
    format!("{STUDENTS}/{}/{name}", row.person.id)
}

impl<'a> ClassFiles<'a> {
    /// `last` has the files of the last run.
    pub(crate) fn contents(&self, marks: &Marks, page: String, last: &Digests) -> Result<Contents<'a>> {
        let mut made = self.marks_sheets(marks);
        made.insert(GRADES.to_owned(), tables::grades(self.book));
        made.insert(IGNORED.to_owned(), tables::ignored(self.ignored));
        made.insert(PAGE.to_owned(), page.into_bytes());
        if let Some(upload) = tables::canvas(self.book, self.canvas_column) {
            made.insert(CANVAS.to_owned(), upload);
        }
        if let Some(worksheet) = self.worksheet {
            made.insert(MOODLE.to_owned(), worksheet.filled(self.book));
        }
        made.extend(self.feedback()?);
        let mut contents = self.write_ups(last);
        contents.extend(made.into_iter().map(|(path, bytes)| (path, Content::Bytes(bytes))));
        Ok(contents)
    }

    fn marks_sheets(&self, marks: &Marks) -> Files {
        let sheet = |rows: &[&Row]| tables::marks(self.kata, rows, self.book.has_sections(), marks);
        let mut sheets =
            Files::from([(MARKS_SHEET.to_owned(), sheet(&Vec::from_iter(self.book.rows.values())))]);
        if self.split_marks {
            for section in section_sheets::split(self.book) {
                sheets.insert(format!("{SECTIONS}/{}", section.name), sheet(&section.rows));
            }
        }
        sheets
    }

    /// Each student's feedback and result, and the same feedback as a zip for Moodle if anyone has a Moodle id.
    fn feedback(&self) -> Result<Files> {
        let mut all = Files::new();
        let mut for_moodle = Files::new();
        for row in self.book.rows.values() {
            if row.finding.is_none() && row.overridden.is_none() && !row.is_excused() {
                continue;
            }
            if let Some(graded) = row.graded() {
                all.insert(
                    students_file(row, RESULT),
                    report::result_json(&graded.grade.clone().redacted()).into(),
                );
            }

            let feedback = tables::feedback(row, self.book.max, self.reveal).into_bytes();
            if let Some(id) = &row.person.moodle {
                let name = Person::new(&row.person.name.replace('_', " ")).id;
                for_moodle.insert(format!("{name}_{id}_assignsubmission_file_/{FEEDBACK}"), feedback.clone());
            }
            all.insert(students_file(row, FEEDBACK), feedback);
        }
        if !for_moodle.is_empty() {
            all.insert(MOODLE_FEEDBACK.to_owned(), files::zipped(&for_moodle)?);
        }
        Ok(all)
    }

    fn write_ups(&self, last: &Digests) -> Contents<'a> {
        let handins: BTreeMap<&String, &Handin> = self.handins.iter().map(|it| (&it.person.id, it)).collect();
        let mut copies = Contents::new();
        for row in self.book.rows.values() {
            match (&row.finding, handins.get(&row.person.id)) {
                (Some(HandinResult::Graded(graded)), Some(handin)) => {
                    for (name, digest) in &graded.write_ups {
                        copies.insert(students_file(row, name), Content::WriteUp { handin, name, digest });
                    }
                }
                // Nothing new is known of this hand-in, so its write-ups stay.
                (Some(HandinResult::Fault(_)), _) => {
                    let folder = students_file(row, "");
                    for (path, digest) in last.iter().filter(|(path, _)| path.starts_with(&folder)) {
                        copies.insert(path.clone(), Content::Unchanged { digest: digest.clone() });
                    }
                    copies.remove(&students_file(row, RESULT));
                }
                _ => {}
            }
        }
        copies
    }
}
