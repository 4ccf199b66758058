//! What a results folder holds after a run. All of it is made from the hand-ins and `class.json`, and holds no time.

use super::differences;
use super::tables;
use crate::class::download::handin::{Handin, HandinResult};
use crate::class::gradebook::Gradebook;
use crate::class::gradebook::row::Row;
use crate::class::marks::stored::Marks;
use crate::class::people::person::{Ignored, Person};
use crate::class::people::worksheet::Worksheet;
use crate::class::similarity::comparison::Comparison;
use crate::class::store::differences::ClassDifference;
use crate::class::store::own_files::{
    CANVAS, CHECKS, Content, Contents, DIFFERENCES, Digests, FEEDBACK, GRADES, IGNORED, MARKS_SHEET, MOODLE,
    MOODLE_FEEDBACK, PAGE, RESULT, SECTION_PREFIX, SECTIONS, STUDENTS,
};
use crate::course::Kata;
use crate::error::Result;
use crate::files::{self, Files};
use crate::report;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// What the files are made from.
pub(crate) struct ClassFiles<'a> {
    pub(crate) kata: &'a Kata,
    pub(crate) book: &'a Gradebook<'a>,
    pub(crate) marks: &'a Marks,
    pub(crate) comparison: &'a Comparison<'a>,

    pub(crate) ignored: &'a [Ignored],
    /// `None` unless `kata compare` has run.
    pub(crate) differences: Option<&'a [ClassDifference]>,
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

impl ClassFiles<'_> {
    /// `last` has the files of the last run.
    pub(crate) fn contents<'h>(&self, handins: &'h [Handin], last: &Digests) -> Result<Contents<'h>> {
        let mut made = self.marks_sheets();
        made.insert(GRADES.to_owned(), tables::grades(self.book));
        made.insert(CHECKS.to_owned(), super::check_counts::table(self.book));
        made.insert(IGNORED.to_owned(), tables::ignored(self.ignored));
        made.insert(PAGE.to_owned(), self.page()?.into_bytes());
        if let Some(upload) = tables::canvas(self.book, self.canvas_column) {
            made.insert(CANVAS.to_owned(), upload);
        }
        if let Some(all) = self.differences {
            made.insert(DIFFERENCES.to_owned(), differences::table(all));
        }
        if let Some(worksheet) = self.worksheet {
            made.insert(MOODLE.to_owned(), worksheet.filled(self.book));
        }
        made.extend(self.feedback()?);
        let mut contents = self.write_ups(handins, last);
        contents.extend(made.into_iter().map(|(path, bytes)| (path, Content::Bytes(bytes))));
        Ok(contents)
    }

    fn marks_sheets(&self) -> Files {
        let sheet = |rows: &[&Row]| tables::marks(self.kata, rows, self.book.has_sections(), self.marks);
        let mut sheets =
            Files::from([(MARKS_SHEET.to_owned(), sheet(&Vec::from_iter(self.book.rows.values())))]);
        if self.split_marks {
            for section in split(self.book) {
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

    fn write_ups<'h>(&self, handins: &'h [Handin], last: &Digests) -> Contents<'h> {
        let handins: BTreeMap<&String, &Handin> = handins.iter().map(|it| (&it.person.id, it)).collect();
        let mut copies = Contents::new();
        for row in self.book.rows.values() {
            match (&row.finding, handins.get(&row.person.id)) {
                (Some(HandinResult::Graded(graded)), Some(handin)) => {
                    for (name, digest) in &graded.write_ups {
                        copies.insert(
                            students_file(row, name),
                            Content::WriteUp { handin, name: name.clone(), digest: digest.clone() },
                        );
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

const NO_SECTION: &str = "no-section";

/// One section's share of the marks sheet.
pub(super) struct SectionSheet<'a> {
    pub(super) name: String,
    pub(super) rows: Vec<&'a Row>,
}

/// A sheet for each section, and one for the students who have none.
pub(super) fn split<'a>(book: &'a Gradebook) -> Vec<SectionSheet<'a>> {
    let mut sections = BTreeMap::<Option<String>, Vec<&Row>>::new();
    for row in book.rows.values() {
        sections.entry(row.person.section()).or_default().push(row);
    }
    let mut taken = BTreeSet::new();
    let mut sheets = Vec::new();
    for (section, rows) in sections {
        let name = file_name(section.as_deref().unwrap_or(NO_SECTION), &mut taken);
        sheets.push(SectionSheet { name, rows });
    }
    sheets
}

/// A name that any system allows, and that no other sheet has. It is made as a student's folder's name is.
fn file_name(section: &str, taken: &mut BTreeSet<String>) -> String {
    let mut named = Person::new(section);
    named.make_id_distinct(taken);
    format!("{SECTION_PREFIX}{}.csv", named.id)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_section_gets_a_safe_name_of_its_own() {
        let mut taken = BTreeSet::new();
        assert_eq!(
            ["Mon 10:15", "mon 10/15", "../up", "..", "NUL"].map(|section| file_name(section, &mut taken)),
            ["marks-Mon 10_15.csv", "marks-mon 10_15~2.csv", "marks-_up.csv", "marks-_.csv", "marks-NUL.csv"]
        );
    }
}
