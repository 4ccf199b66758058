//! What people have entered: manual marks, overrides, comments and extensions.
//!
//! Sheets come and go; `marks.json` keeps all that any of them said. An empty cell never removes a mark.

use super::late::Extension;
use super::moment::Moment;
use super::people::{People, Person};
use super::sheet::{self, Line, Sheet};
use crate::course::Kata;
use crate::error::{Error, Result};
use crate::text::{digest, joined, suggestion};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub const STUDENT: &str = "student";
pub const NAME: &str = "name";
/// Tells which hand-in the marker saw.
pub const VERSION: &str = "submission";
/// Filled in by the grader when a marked hand-in has changed or is in doubt; `ok` there says that the row is right.
pub const RECHECK: &str = "recheck";
const FORMAT: u32 = 1;
const SIGNS: [char; 7] = ['+', '-', '−', '–', '±', '＋', '－'];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Field {
    Part(String),
    Override,
    Comment,
    Extension,
    Submitted,
}

impl Field {
    pub fn all(kata: &Kata) -> Vec<Field> {
        let manual =
            kata.parts.iter().filter(|part| part.is_manual()).map(|part| Field::Part(part.id.clone()));
        manual.chain([Field::Override, Field::Comment, Field::Extension, Field::Submitted]).collect()
    }

    pub fn header(&self) -> &str {
        match self {
            Field::Part(id) => id,
            Field::Override => "override",
            Field::Comment => "comment",
            Field::Extension => "extension",
            Field::Submitted => "submitted",
        }
    }

    /// In one spelling, so that saving a sheet again changes no mark. Empty for `none`.
    fn read(&self, cell: &str, kata: &Kata) -> std::result::Result<String, String> {
        Ok(match self {
            _ if cell.eq_ignore_ascii_case("none") => String::new(),
            Field::Part(id) => {
                sheet::number(cell, kata.part(id).map_or(0.0, |part| part.points))?.to_string()
            }
            Field::Override if cell.starts_with(SIGNS) => {
                return Err(format!(
                    "`{cell}` has a sign, but an override is the whole score; write the new total"
                ));
            }
            Field::Override => {
                sheet::number(cell, kata.parts.iter().map(|part| part.points).sum())?.to_string()
            }
            Field::Comment => crate::text::printable(cell),
            Field::Extension => match Extension::parse(cell)? {
                Extension::Days(days) => days.to_string(),
                Extension::Until(moment) => moment.to_string(),
            },
            Field::Submitted => match Moment::parse(cell)? {
                Moment { time: None, .. } => return Err(format!("`{cell}` needs its time of day")),
                moment => moment.to_string(),
            },
        })
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Mark {
    field: Field,
    value: String,
    submission: String,
    /// So that an old sheet, handed back again, does not undo a correction.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    replaced: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Marks {
    format: u32,
    students: BTreeMap<String, Vec<Mark>>,
    /// A digest of each doubt that a person has accepted, with its student and its hand-in.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    accepted: BTreeSet<String>,
    /// The rows that have `ok` in this run's sheets.
    #[serde(skip)]
    confirmed: Vec<Confirmation>,
}

struct Confirmation {
    student: String,
    /// Empty if the sheet does not say which hand-in it is for.
    submission: String,
}

/// A cell that differs from what is stored.
struct Change {
    value: String,
    submission: String,
    place: String,
}

type Changes = BTreeMap<(String, Field), Change>;

impl Default for Marks {
    fn default() -> Marks {
        Marks { format: FORMAT, students: BTreeMap::new(), accepted: BTreeSet::new(), confirmed: Vec::new() }
    }
}

impl Marks {
    pub(super) fn is_readable(&self) -> bool {
        self.format == FORMAT
    }

    fn mark(&self, student: &str, field: &Field) -> Option<&Mark> {
        self.students.get(student)?.iter().find(|mark| mark.field == *field)
    }

    pub fn get(&self, student: &str, field: &Field) -> Option<&str> {
        self.mark(student, field).map(|mark| mark.value.as_str()).filter(|value| !value.is_empty())
    }

    /// Whether the mark was given for another hand-in than this.
    pub fn is_for_other(&self, student: &str, field: &Field, version: &str) -> bool {
        let is_of_the_work = !matches!(field, Field::Comment | Field::Extension);
        self.mark(student, field)
            .is_some_and(|mark| is_of_the_work && !mark.value.is_empty() && mark.submission != version)
    }

    pub fn are_for_other(&self, student: &str, version: &str) -> bool {
        self.students
            .get(student)
            .into_iter()
            .flatten()
            .any(|mark| self.is_for_other(student, &mark.field, version))
    }

    pub fn has_override(&self) -> bool {
        self.students.keys().any(|student| self.get(student, &Field::Override).is_some())
    }

    /// Marks follow a student whose id has changed, and keep a row for one who is gone.
    pub fn follow(&mut self, class: &mut People) {
        let present: BTreeSet<&String> = class.all.iter().map(|person| &person.id).collect();
        for id in Vec::from_iter(self.students.keys().filter(|id| !present.contains(id)).cloned()) {
            let number = id.rsplit_once('_').map(|(_, number)| number.to_owned());
            let is_same = |person: &&Person| {
                person.keys.contains(&id)
                    || (number.is_some() && [&person.canvas, &person.moodle].contains(&&number))
            };
            let new = match class.all.iter().filter(is_same).collect::<Vec<_>>()[..] {
                [person] if !self.students.contains_key(&person.id) => person.id.clone(),
                _ => {
                    let at = class.add(Person::new(&id));
                    class.all[at].id.clone()
                }
            };
            let marks = self.students.remove(&id).unwrap_or_default();
            self.students.insert(new, marks);
        }
    }

    /// Takes in `own`, the sheet in the output folder, and those that were handed back. Returns what to tell of it.
    pub fn take(
        &mut self,
        own: Option<&Path>,
        others: &[PathBuf],
        kata: &Kata,
        class: &People,
    ) -> Result<Vec<String>> {
        let (mut changes, mut notes, mut confirmed) = (Changes::new(), Vec::new(), Vec::new());
        let fields = Field::all(kata);
        for path in own.into_iter().chain(others.iter().map(PathBuf::as_path)) {
            let sheet = open(path, &fields)?;
            let columns: Vec<(&Field, usize)> = fields
                .iter()
                .flat_map(|field| sheet.columns(&[field.header()]).into_iter().map(move |at| (field, at)))
                .collect();
            notes.extend(unread_columns(&sheet, &fields));
            for line in &sheet.rows {
                let is_confirmed =
                    matches!(&*sheet::plain(line.cell(sheet.column(&[RECHECK]))), "ok" | "yes");
                let filled: Vec<_> = columns.iter().filter(|(_, at)| !is_blank(line.cell(*at))).collect();
                if filled.is_empty() && !is_confirmed {
                    continue;
                }
                let student = student_of(&sheet, line, class)?;
                let submission = line.cell(sheet.column(&[VERSION])).to_lowercase();
                confirmed.extend(is_confirmed.then(|| (student.clone(), submission.clone())));
                for (field, at) in filled {
                    let (name, place) = (field.header(), format!("{}, line {}", sheet.name, line.number));
                    let value = field
                        .read(line.cell(*at), kata)
                        .map_err(|why| sheet.error(line, &format!("{name}: {why}")))?;
                    let stored = self.mark(&student, field);
                    if stored.map_or("", |mark| &mark.value) == value {
                        continue;
                    }
                    if Some(path) != own && stored.is_some_and(|mark| mark.replaced.contains(&value)) {
                        notes.push(format!("{place}: `{value}` for {student}'s {name} was replaced earlier, and is not taken again; to go back to it, enter it in marks.csv"));
                        continue;
                    }
                    let change = Change { value: value.clone(), submission: submission.clone(), place };
                    if let Some(other) = changes
                        .insert((student.clone(), (*field).clone()), change)
                        .filter(|other| other.value != value)
                    {
                        return Err(sheet.error(
                            line,
                            &format!(
                                "{student}'s {name} is `{value}`, but `{}` in {}; keep one",
                                other.value, other.place
                            ),
                        ));
                    }
                }
            }
        }
        for (student, submission) in confirmed {
            self.students
                .get_mut(&student)
                .into_iter()
                .flatten()
                .for_each(|mark| mark.submission = submission.clone());
            self.confirmed.push(Confirmation { student, submission });
        }
        for ((student, field), Change { value, submission, place }) in changes {
            notes.extend(self.get(&student, &field).map(|old| {
                format!("{place}: {student}'s {} was `{old}`, and is now `{value}`", field.header())
            }));
            let marks = self.students.entry(student).or_default();
            let old = marks.iter().position(|mark| mark.field == field).map(|at| marks.remove(at));
            let replaced =
                old.into_iter().flat_map(|old| old.replaced.into_iter().chain([old.value])).collect();
            marks.push(Mark { field, value, submission, replaced });
            marks.sort_by(|a, b| a.field.cmp(&b.field));
        }
        Ok(notes)
    }

    /// Whether a person has accepted this doubt about this hand-in. An `ok` of this run is remembered for later ones.
    pub(super) fn accepts(&mut self, student: &str, version: &str, doubt: &str) -> bool {
        let key = digest([student, version, doubt]);
        let is_confirmed = self.confirmed.iter().any(|confirmation| {
            let is_for_this = confirmation.submission.is_empty() || confirmation.submission == version;
            confirmation.student == student && is_for_this
        });
        if is_confirmed {
            self.accepted.insert(key.clone());
        }
        self.accepted.contains(&key)
    }

    /// A mark from a sheet that did not say which hand-in it is for is taken to be for this one.
    pub fn settle(&mut self, student: &str, version: &str) {
        for mark in
            self.students.get_mut(student).into_iter().flatten().filter(|mark| mark.submission.is_empty())
        {
            mark.submission = version.to_owned();
        }
    }
}

fn is_blank(cell: &str) -> bool {
    matches!(&*cell.to_lowercase(), "" | "-" | "–" | "n/a" | "na" | "#n/a" | "null")
}

const WHO: [&str; 5] = [STUDENT, "student id", "id", "email", NAME];

fn open(path: &Path, fields: &[Field]) -> Result<Sheet> {
    let headers: Vec<&str> = fields.iter().map(Field::header).collect();
    let sheet = Sheet::open(path, &[&headers[..], &WHO].concat())?
        .filter(|sheet| sheet.column(&WHO).is_some() && sheet.column(&headers).is_some());
    let sheet = sheet.ok_or_else(|| {
        Error::Usage(format!(
            "{} needs a column `{STUDENT}`, and one of {}; start from the marks.csv that `kata grade` writes",
            path.display(),
            headers.join(", ")
        ))
    })?;
    if sheet.column(&["score"]).is_some() && sheet.column(&["automatic"]).is_some() {
        return Err(Error::Usage(format!(
            "{} is the grader's output; enter marks in marks.csv",
            path.display()
        )));
    }
    Ok(sheet)
}

fn unread_columns(sheet: &Sheet, fields: &[Field]) -> Vec<String> {
    let known: Vec<&str> = fields.iter().map(Field::header).chain(WHO).chain([VERSION, RECHECK]).collect();
    let read = sheet.columns(&known);
    let unread = sheet.header.iter().enumerate().filter(|(at, name)| {
        !read.contains(at)
            && !sheet::plain(name).ends_with("file")
            && sheet.rows.iter().any(|line| !is_blank(line.cell(*at)))
    });
    unread
        .map(|(_, name)| {
            format!(
                "{}: the column `{name}` is not read; {}",
                sheet.name,
                suggestion(name, fields.iter().map(Field::header))
            )
        })
        .collect()
}

fn student_of(sheet: &Sheet, line: &Line, class: &People) -> Result<String> {
    let cell = line.cell(sheet.column(&WHO));
    let namesakes = class.with_number(cell);
    if namesakes.len() > 1
        && !namesakes
            .iter()
            .all(|person| sheet.rows.iter().any(|row| row.cell(sheet.column(&WHO)) == person.id))
    {
        let ids = joined(namesakes.iter().map(|person| &person.id), " or ");
        return Err(
            sheet.error(line, &format!("`{cell}` could be {ids}; keep a row for each, with its zeros"))
        );
    }
    let found =
        Some(class.with_key(cell)).filter(|found| !found.is_empty()).unwrap_or_else(|| class.with_name(cell));
    match found[..] {
        [at] => Ok(class.all[at].id.clone()),
        [] => {
            let near = Some(suggestion(cell, class.all.iter().map(|person| &*person.id)))
                .filter(|cure| cure.ends_with('?'));
            Err(sheet.error(
                line,
                &format!(
                    "there is no student `{cell}`; {}",
                    near.unwrap_or("fix the id, or add them with --roster".to_owned())
                ),
            ))
        }
        _ => Err(sheet.error(
            line,
            &format!(
                "`{cell}` could be {}; write the whole id",
                joined(found.iter().map(|at| &class.all[*at].id), " or ")
            ),
        )),
    }
}
