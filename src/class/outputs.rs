//! The output folder of `kata grade`. Each file is written whole or not at all, and holds no time.

use super::book::{Book, Row};
use super::concern::Concern;
use super::grading::Finding;
use super::marks::{self, Field, Marks};
use super::run_options::RunOptions;
use super::sheet::{guarded, to_csv};
use super::worksheet::Worksheet;
use crate::course::{Files, Kata};
use crate::error::{AtPath, Error, Result};
use crate::files::{self, UNFINISHED};
use crate::report::{self, terminal};
use crate::result::Grade;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

const FORMAT: u32 = 1;
const SUMMARY: &str = "class.json";
const MARKS: &str = "marks.json";
const MARKS_SHEET: &str = "marks.csv";
const FEEDBACK: &str = "feedback.txt";
const RESULT: &str = "result.json";

/// What the last whole run found.
#[derive(Serialize, Deserialize)]
struct Summary {
    format: u32,
    kata: String,
    /// The parts of a checkpoint.
    only: Vec<String>,
    scores: BTreeMap<String, Option<f64>>,
    /// `None` in a folder from a grader that did not store them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    options: Option<RunOptions>,
}

pub struct Out {
    pub folder: PathBuf,
    last: Summary,
}

/// A score that is not what the last whole run gave.
pub struct Move {
    pub student: String,
    pub old: Option<f64>,
    pub new: Option<f64>,
}

fn stored<T: DeserializeOwned>(path: &Path, is_readable: impl Fn(&T) -> bool) -> Result<Option<T>> {
    if !path.exists() {
        return Ok(None);
    }
    let value = serde_json::from_slice(&std::fs::read(path).reading(path)?).ok().filter(is_readable);
    value.map(Some).ok_or_else(|| {
        Error::Usage(format!(
            "{} is damaged, or from a newer kata; restore it, or upgrade the grader",
            path.display()
        ))
    })
}

fn remove(path: &Path) -> Result<()> {
    std::fs::remove_file(path)
        .or_else(|why| if why.kind() == ErrorKind::NotFound { Ok(()) } else { Err(why) })
        .writing(path)
}

fn cell(value: Option<impl ToString>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}

impl Out {
    pub fn open(folder: &Path, kata: &Kata) -> Result<Out> {
        if folder.is_file() {
            return Err(Error::Usage(format!("{} is a file; give --out a folder", folder.display())));
        }
        let last = stored(&folder.join(SUMMARY), |last: &Summary| last.format == FORMAT)?;
        let last = last.unwrap_or(Summary {
            format: FORMAT,
            kata: kata.id.clone(),
            only: Vec::new(),
            scores: BTreeMap::new(),
            options: None,
        });
        if last.kata != kata.id {
            return Err(Error::Usage(format!(
                "{} holds the grades of {}; give --out another folder",
                folder.display(),
                last.kata
            )));
        }
        Ok(Out { folder: folder.to_owned(), last })
    }

    pub fn marks(&self) -> Result<Marks> {
        Ok(stored(&self.folder.join(MARKS), Marks::is_readable)?.unwrap_or_default())
    }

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

    pub fn marks_sheet(&self) -> PathBuf {
        self.folder.join(MARKS_SHEET)
    }

    pub(super) fn student(&self, id: &str, file: &str) -> PathBuf {
        self.folder.join("students").join(id).join(file)
    }

    /// Apart from the student's folder, since it has the details of hidden checks.
    pub(super) fn record(&self, id: &str) -> PathBuf {
        self.folder.join("records").join(format!("{id}.json"))
    }

    pub(super) fn write_result(&self, id: &str, grade: &Grade) -> Result<()> {
        files::write(&self.student(id, RESULT), report::json(&grade.clone().redacted()))
    }

    /// Removes what was made of an earlier hand-in.
    pub(super) fn forget(&self, id: &str, kata: &Kata) -> Result<()> {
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
    fn write_up(&self, id: &str, file: &str) -> Option<String> {
        let copies = std::fs::read_dir(self.student(id, "")).ok()?.flatten();
        let mut names = copies.map(|copy| copy.file_name().to_string_lossy().into_owned());
        if self.student(id, file).exists() {
            return Some(file.to_owned());
        }
        names.find(|name| {
            Path::new(name).file_stem() == Path::new(file).file_stem() && name != RESULT && name != FEEDBACK
        })
    }

    /// Writes all that is about the whole class. `canvas_column` heads the scores in Canvas's file.
    pub fn write(
        &self,
        kata: &Kata,
        book: &Book,
        marks: &Marks,
        canvas_column: &str,
        worksheet: Option<&Worksheet>,
    ) -> Result<Vec<&'static str>> {
        // The sheet first: were the run killed in between, the next would take the new marks from it.
        files::write(&self.marks_sheet(), marks_sheet(self, kata, book, marks))?;
        files::write(&self.folder.join(MARKS), report::json(marks))?;
        files::write(&self.folder.join("grades.csv"), grades(book))?;
        let mut for_moodle = Files::new();
        for row in book.rows.iter().filter(|row| row.finding.is_some() || row.overridden.is_some()) {
            let (person, feedback) = (&row.person, feedback(row, book.max));
            files::write(&self.student(&person.id, FEEDBACK), &feedback)?;
            let name = super::Person::new(&person.name.replace('_', " ")).id;
            for_moodle.extend(person.moodle.iter().map(|id| {
                (format!("{name}_{id}_assignsubmission_file_/feedback.txt"), feedback.clone().into_bytes())
            }));
        }
        let uploads = [
            (
                "canvas.csv",
                book.rows.iter().any(|row| row.person.canvas.is_some()).then(|| canvas(book, canvas_column)),
            ),
            ("moodle.csv", worksheet.map(|worksheet| worksheet.filled(book))),
            (
                "moodle-feedback.zip",
                (!for_moodle.is_empty()).then(|| files::zipped(&for_moodle)).transpose()?,
            ),
        ];
        for (name, bytes) in &uploads {
            // One left by an earlier run could hold old scores.
            bytes.as_ref().map_or_else(
                || remove(&self.folder.join(name)),
                |bytes| files::write(&self.folder.join(name), bytes),
            )?;
        }
        Ok(uploads.iter().filter(|(_, bytes)| bytes.is_some()).map(|(name, _)| *name).collect())
    }

    /// Ends a whole run, and returns the scores that it moved.
    pub fn close(self, book: &Book) -> Result<Vec<Move>> {
        let scores: BTreeMap<String, Option<f64>> =
            book.rows.iter().map(|row| (row.person.id.clone(), row.score())).collect();
        let moves = self.last.scores.iter().map(|(id, old)| Move {
            student: id.clone(),
            old: *old,
            new: scores.get(id).copied().flatten(),
        });
        let moves = moves.filter(|moved| moved.old != moved.new).collect();
        let left = walkdir::WalkDir::new(&self.folder).max_depth(3).into_iter().flatten();
        left.filter(|file| file.file_name().to_string_lossy().starts_with(UNFINISHED))
            .try_for_each(|file| remove(file.path()))?;
        files::write(&self.folder.join(SUMMARY), report::json(&Summary { scores, ..self.last }))?;
        Ok(moves)
    }
}

fn feedback(row: &Row, max: f64) -> String {
    let report = match &row.finding {
        Some(Finding::Graded(graded)) => {
            terminal::plain(&graded.grade.clone().redacted(), &terminal::View::full())
        }
        Some(Finding::Refused(why)) => format!("{}\n", crate::text::printable(why)),
        Some(Finding::Fault(_)) => {
            "The grader failed. That is not your fault, and costs you nothing.\n".to_owned()
        }
        None => "Nothing was handed in.\n".to_owned(),
    };
    format!("{}\n{report}", row.verdict(max))
}

fn words<const N: usize>(words: [&str; N]) -> Vec<String> {
    words.map(str::to_owned).to_vec()
}

fn grades(book: &Book) -> Vec<u8> {
    let header = [
        words(["student", "score"]),
        book.parts.iter().map(|part| part.id.clone()).collect(),
        words([
            "deductions",
            "automatic",
            "days_late",
            "late_penalty",
            "override",
            "status",
            "name",
            "comment",
            "attention",
        ]),
    ];
    let line = |row: &Row| {
        let grade = row.graded().map(|graded| &graded.grade);
        [
            vec![guarded(&row.person.id), cell(row.score())],
            book.parts.iter().map(|part| cell(row.part_score(&part.id))).collect(),
            vec![
                cell(grade.map(Grade::deducted)),
                cell(grade.map(|grade| grade.score)),
                cell(row.days_late),
                cell(row.days_late.map(|_| row.penalty)),
            ],
            vec![
                cell(row.overridden),
                row.status().to_owned(),
                guarded(&row.person.name),
                guarded(&cell(row.comment.as_ref())),
                guarded(&row.attention()),
            ],
        ]
        .concat()
    };
    to_csv([header.concat()].into_iter().chain(book.by_id().into_iter().map(line)))
}

/// What the column `recheck` asks of a person.
fn recheck(row: &Row) -> &'static str {
    if row.has(Concern::ChangedSinceMarked) {
        "changed"
    } else if row.is_in_doubt() {
        "doubt"
    } else {
        ""
    }
}

fn marks_sheet(out: &Out, kata: &Kata, book: &Book, marks: &Marks) -> Vec<u8> {
    let (fields, manual) = (Field::all(kata), || kata.parts.iter().filter(|part| part.is_manual()));
    let header = [
        words([marks::STUDENT, marks::NAME]),
        manual().map(|part| format!("{}_file", part.id)).collect(),
        fields.iter().map(|field| field.header().to_owned()).collect(),
        words([marks::RECHECK, marks::VERSION]),
    ];
    let line = |row: &Row| {
        let id = &row.person.id;
        let path = |part: &crate::course::Part| match row
            .graded()
            .and_then(|_| out.write_up(id, kata.file_of(part)))
        {
            Some(file) => format!("students/{id}/{file}"),
            None => guarded(&row.write_up_notes().join(" ")),
        };
        [
            vec![guarded(id), guarded(&row.person.name)],
            manual().map(path).collect(),
            fields.iter().map(|field| guarded(marks.get(id, field).unwrap_or_default())).collect(),
            vec![recheck(row).to_owned(), row.version.clone()],
        ]
        .concat()
    };
    to_csv([header.concat()].into_iter().chain(book.by_id().into_iter().map(line)))
}

/// Canvas takes an empty cell for a change, so a student without a final score has no row.
fn canvas(book: &Book, column: &str) -> Vec<u8> {
    let line = |row: &Row| {
        Some(words([
            &guarded(&row.person.name),
            row.person.canvas.as_ref()?,
            "",
            "",
            "",
            &row.upload()?.to_string(),
        ]))
    };
    let header = words(["Student", "ID", "SIS User ID", "SIS Login ID", "Section", column]);
    to_csv([header].into_iter().chain(book.by_id().into_iter().filter_map(line)))
}
