//! Reads the file of marks and comments that `report.html` saves.

use super::changes::{Changes, Entry, Seen, Source};
use super::field::{Field, comment_text};
use super::line_comments::EnteredComment;
use crate::class::input::people::People;
use crate::error::{Error, Result};
use crate::text::{printable, suggestion};
use serde::Deserialize;

const FORMAT: u32 = 1;

/// What every version of the file has.
#[derive(Deserialize)]
struct Heading {
    format: u32,
    kata: String,
}

#[derive(Deserialize)]
struct PageFile {
    #[serde(default)]
    marks: Vec<EnteredMark>,
    #[serde(default)]
    comments: Vec<EnteredComment>,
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

impl Changes<'_> {
    pub(super) fn read_page_file(&mut self, name: &str, text: &str, source: Source) -> Result<()> {
        let damaged = |why: serde_json::Error| {
            error(name, &format!("it is damaged, or is not a file that report.html saves ({why})"))
        };
        let heading: Heading = serde_json::from_str(text).map_err(damaged)?;
        if heading.format != FORMAT {
            return Err(error(name, "it is from a newer kata; upgrade the grader"));
        }
        if heading.kata != self.kata.id {
            return Err(error(name, &format!("it has marks for {}, not for {}", heading.kata, self.kata.id)));
        }
        let file: PageFile = serde_json::from_str(text).map_err(damaged)?;
        for (mark, number) in file.marks.into_iter().zip(1..) {
            let entry = self.entry_of(mark, format!("{name}, mark {number}"))?;
            self.add_mark(entry, source)?;
        }
        for (comment, number) in file.comments.into_iter().zip(1..) {
            let place = format!("{name}, comment {number}");
            if comment.line == 0 {
                return Err(error(&place, "lines are counted from 1"));
            }
            let student = student_with_id(&comment.student, self.class).map_err(|why| error(&place, &why))?;
            let text = comment_text(&comment.text);
            self.add_comment(EnteredComment { student, text, ..comment }, place, source)?;
        }
        Ok(())
    }

    fn entry_of(&self, mark: EnteredMark, place: String) -> Result<Entry> {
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
        Ok(Entry {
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
