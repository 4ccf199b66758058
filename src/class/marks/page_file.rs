//! Reads the file of marks and comments that `report.html` saves.
//!
//! A browser keeps one history of changes for the page, and numbers its saves. A file has every change that the page
//! has not yet seen in the grader's data. So only a history's latest file counts, and only its changes that are new.

use super::field::{Field, RECHECK, comment_text};
use super::intake::{Changes, MarkEntry, Seen, Source};
use super::line_comments::EnteredComment;
use super::stored::{Confirmation, OkFrom};
use crate::class::people::person::People;
use crate::course::Kata;
use crate::error::{Error, Result};
use crate::text::{printable, suggestion};
use serde::Deserialize;
use std::collections::BTreeMap;

const FORMAT: u32 = 1;

/// What every version of the file has.
#[derive(Deserialize)]
struct Heading {
    format: u32,
    kata: String,
}

#[derive(Deserialize)]
pub(super) struct PageFile {
    #[serde(skip)]
    name: String,
    /// `None` in a file from a page that kept no history.
    history: Option<String>,
    #[serde(default)]
    save: u64,
    #[serde(default)]
    marks: Vec<Saved<EnteredMark>>,
    #[serde(default)]
    comments: Vec<Saved<EnteredComment>>,
}

#[derive(Deserialize)]
struct Saved<T> {
    /// The first save that had this change.
    save: Option<u64>,
    #[serde(flatten)]
    change: T,
}

#[derive(Deserialize)]
struct EnteredMark {
    student: String,
    submission: String,
    field: String,
    value: String,
    seen: Option<Seen>,
}

/// Whether the text is JSON, and so no sheet.
pub(super) fn is_page_file(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

fn error(place: &str, why: &str) -> Error {
    Error::Usage(format!("{place}: {}", printable(why)))
}

impl PageFile {
    pub(super) fn parse(name: &str, text: &str, kata: &Kata) -> Result<PageFile> {
        let damaged = |why: serde_json::Error| {
            error(name, &format!("it is damaged, or is not a file that report.html saves ({why})"))
        };
        let heading: Heading = serde_json::from_str(text).map_err(damaged)?;
        if heading.format != FORMAT {
            return Err(error(name, "it is from a newer kata; upgrade the grader"));
        }
        if heading.kata != kata.id {
            return Err(error(name, &format!("it has marks for {}, not for {}", heading.kata, kata.id)));
        }
        let file: PageFile = serde_json::from_str(text).map_err(damaged)?;
        Ok(PageFile { name: name.to_owned(), ..file })
    }
}

impl<T> Saved<T> {
    fn is_new(&self, last_taken: u64) -> bool {
        self.save.is_none_or(|save| save > last_taken)
    }
}

impl Changes<'_> {
    pub(super) fn read_page_files(&mut self, files: Vec<PageFile>) -> Result<()> {
        let mut latest: BTreeMap<String, u64> = self.stored.saves_taken.clone();
        for file in &files {
            if let Some(history) = &file.history {
                let save = latest.entry(history.clone()).or_default();
                *save = file.save.max(*save);
            }
        }
        for file in files {
            let Some(history) = file.history.clone() else {
                self.read_page_file(file, Source::HandedBack, 0)?;
                continue;
            };
            let last_taken = self.stored.saves_taken.get(&history).copied().unwrap_or(0);
            if file.save <= last_taken || file.save < latest[&history] {
                let name = file.name;
                self.found
                    .notes
                    .push(format!("{name} is not read, since a later save from the same page counts"));
                continue;
            }
            self.found.saves.insert(history, file.save);
            self.read_page_file(file, Source::LatestSave, last_taken)?;
        }
        Ok(())
    }

    fn read_page_file(&mut self, file: PageFile, source: Source, last_taken: u64) -> Result<()> {
        let PageFile { name, history, marks, comments, .. } = file;
        for (saved, number) in marks.into_iter().zip(1..).filter(|(saved, _)| saved.is_new(last_taken)) {
            let place = format!("{name}, mark {number}");
            if saved.change.field == RECHECK {
                self.read_ok(saved.change, history.clone().unwrap_or_default(), &place)?;
            } else {
                let entry = self.entry_of(saved.change, place)?;
                self.add_mark(entry, source)?;
            }
        }
        for (saved, number) in comments.into_iter().zip(1..).filter(|(saved, _)| saved.is_new(last_taken)) {
            let (comment, place) = (saved.change, format!("{name}, comment {number}"));
            if comment.line == 0 {
                return Err(error(&place, "lines are counted from 1"));
            }
            let student = student_with_id(&comment.student, self.class).map_err(|why| error(&place, &why))?;
            let text = comment_text(&comment.text);
            self.add_comment(EnteredComment { student, text, ..comment }, place)?;
        }
        Ok(())
    }

    /// Reads an `ok` that releases a held row, or an empty value that takes the `ok` back.
    fn read_ok(&mut self, mark: EnteredMark, history: String, place: &str) -> Result<()> {
        let student = student_with_id(&mark.student, self.class).map_err(|why| error(place, &why))?;
        match mark.value.as_str() {
            "ok" => {
                let from = OkFrom::Page { history };
                self.found.confirmations.push(Confirmation { student, submission: mark.submission, from });
            }
            "" => self.found.withdrawn_oks.push((student, history)),
            other => return Err(error(place, &format!("{student}'s {RECHECK} is `{other}`, and not `ok`"))),
        }
        Ok(())
    }

    fn entry_of(&self, mark: EnteredMark, place: String) -> Result<MarkEntry> {
        let student = student_with_id(&mark.student, self.class).map_err(|why| error(&place, &why))?;
        let fields = Field::all(self.kata);
        let Some(field) = fields.iter().find(|field| field.column() == mark.field) else {
            let advice = suggestion(&mark.field, fields.iter().map(Field::header));
            return Err(error(&place, &format!("there is no column `{}`; {advice}", mark.field)));
        };
        let value = match mark.value.trim() {
            "" => String::new(),
            text => field
                .value_of(text, self.kata)
                .map_err(|why| error(&place, &format!("{student}'s {}: {why}", mark.field)))?,
        };
        Ok(MarkEntry {
            student,
            field: field.clone(),
            value,
            submission: mark.submission,
            place,
            seen: mark.seen,
        })
    }
}

/// The page writes ids exactly, so nothing but an id or a key is matched.
fn student_with_id(id: &str, class: &People) -> std::result::Result<String, String> {
    if let [at] = class.with_key(id)[..] {
        let person = &class.all[at];
        if person.id == id || person.keys.iter().any(|key| key == id) {
            return Ok(person.id.clone());
        }
    }
    Err(format!(
        "there is no student `{id}`; grade the download that the page was made from, or add them with --roster"
    ))
}
