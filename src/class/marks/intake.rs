//! Takes one run's files of marks into the stored marks. If one entry is wrong, nothing is stored.
//!
//! A file is taken in once, by the run that names it. What it said then is kept, whatever becomes of the file.

use super::current_work::ScoreUnder;
use super::field::Field;
use super::line_comments::EnteredComment;
use super::page_file::{PageFile, is_page_file};
use super::stored::{Confirmation, Marks};
use crate::class::people::person::People;
use crate::class::sheet;
use crate::course::Kata;
use crate::error::{Error, Result};
use crate::read::decode;
use crate::text::{digest, printable};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// A sheet of the results folder that someone has changed.
pub(crate) struct EditedSheet {
    pub(crate) path: PathBuf,
    pub(crate) source: Source,
}

/// What there is to say of the files that were taken in.
pub(crate) struct Intake {
    pub(crate) notes: Vec<String>,
    /// The sheets that also have something which is no mark, such as a column or a row of private notes.
    pub(crate) partly_read: BTreeSet<PathBuf>,
}

impl Marks {
    /// Takes in the results folder's own sheets, and the files that `--marks` names.
    pub(crate) fn take(
        &mut self,
        edited: &[EditedSheet],
        named: &[PathBuf],
        kata: &Kata,
        class: &People,
    ) -> Result<Intake> {
        let mut changes = Changes::new(self, kata, class);
        for sheet in edited {
            changes.read_sheets(&sheet.path, sheet.source)?;
        }
        let digests = changes.read_named_files(named)?;
        let intake = changes.found.store_in(self);
        self.files_read.extend(digests);
        Ok(intake)
    }
}

impl Changes<'_> {
    /// Reads the sheets and the page's files that no run has taken in, and returns their digests.
    fn read_named_files(&mut self, paths: &[PathBuf]) -> Result<BTreeSet<String>> {
        let mut digests = BTreeSet::new();
        let mut page_files = Vec::new();
        for path in paths {
            let bytes = sheet::bytes_of(path)?;
            if self.stored.has_read(&bytes) {
                self.found
                    .notes
                    .push(format!("{} was taken in before, and is not read again", path.display()));
                continue;
            }
            let text = decode(&bytes).text;
            if is_page_file(&text) {
                page_files.push(PageFile::parse(&path.display().to_string(), &text, self.kata)?);
            } else {
                self.read_sheets(path, Source::HandedBack)?;
            }
            digests.insert(digest([&bytes]));
        }
        self.read_page_files(page_files)?;
        Ok(digests)
    }
}

/// Where a file of marks comes from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    /// `marks.csv` in the results folder, which had all the stored marks when it was written.
    ResultsFolder,
    /// The page's latest file, which has only what its marker has changed.
    LatestSave,
    /// Any other file. It may be an old copy.
    HandedBack,
}

/// One value that a file gives. An empty one removes the mark.
pub(super) struct MarkEntry {
    pub(super) student: String,
    pub(super) field: Field,
    pub(super) value: String,
    pub(super) submission: String,
    /// The file and the place in it, for messages.
    pub(super) place: String,
    /// Only the page tells this.
    pub(super) seen: Option<Seen>,
}

/// What the marker had in front of them.
#[derive(Deserialize)]
pub(super) struct Seen {
    /// The values that the field had.
    values: Vec<String>,
    /// The grader's score under it.
    score: Option<f64>,
}

/// A line comment that differs from what is stored.
struct CommentChange {
    comment: EnteredComment,
    /// The place of the stored comment that it replaces, among the student's.
    replaces: Option<usize>,
    place: String,
}

impl CommentChange {
    fn is_on_same_line(&self, other: &CommentChange) -> bool {
        if self.replaces.is_some() {
            return self.replaces == other.replaces;
        }
        let (one, other) = (&self.comment, &other.comment);
        one.submission == other.submission && one.file == other.file && one.line == other.line
    }
}

/// What the files of one run say, where it differs from what is stored.
#[derive(Default)]
pub(super) struct Found {
    /// By student and field.
    marks: BTreeMap<(String, Field), MarkEntry>,
    /// By student.
    comments: BTreeMap<String, Vec<CommentChange>>,
    pub(super) confirmations: Vec<Confirmation>,
    /// Each is a student, and the history of the page whose `ok` is taken back.
    pub(super) withdrawn_oks: Vec<(String, String)>,
    /// The number of each save that was read, by its history.
    pub(super) saves: BTreeMap<String, u64>,
    pub(super) notes: Vec<String>,
    pub(super) partly_read: BTreeSet<PathBuf>,
}

impl Found {
    /// Stores it all, and returns what to tell of it.
    pub(super) fn store_in(self, stored: &mut Marks) -> Intake {
        let Found { marks, comments, confirmations, withdrawn_oks, saves, mut notes, partly_read } = self;
        stored.saves_taken.extend(saves);
        for (student, history) in withdrawn_oks {
            stored.withdraw_ok(&student, &history);
        }
        for confirmation in confirmations {
            stored.confirm(confirmation);
        }
        for MarkEntry { student, field, value, submission, place, seen } in marks.into_values() {
            if let Some(old) = stored.get(&student, &field) {
                let column = field.column();
                notes.push(format!("{place}: {student}'s {column} was `{old}`, and is now `{value}`"));
            }
            let under =
                seen.and_then(|seen| seen.score).map(|automatic| ScoreUnder { automatic, entered: None });
            stored.set(student, field, value, submission, under);
        }
        for change in comments.into_values().flatten() {
            stored.set_comment(change.comment);
        }
        Intake { notes, partly_read }
    }
}

/// Holds each entry against the stored marks, and against the run's other entries.
pub(super) struct Changes<'a> {
    pub(super) stored: &'a Marks,
    pub(super) kata: &'a Kata,
    pub(super) class: &'a People,
    pub(super) found: Found,
}

impl<'a> Changes<'a> {
    pub(super) fn new(stored: &'a Marks, kata: &'a Kata, class: &'a People) -> Changes<'a> {
        Changes { stored, kata, class, found: Found::default() }
    }

    pub(super) fn add_mark(&mut self, entry: MarkEntry, source: Source) -> Result<()> {
        let MarkEntry { student, field, value, submission, place, seen } = &entry;
        let stored = self.stored.get(student, field);
        if stored.unwrap_or_default() == value {
            return Ok(());
        }
        let name = field.column();
        let was_replaced = self.stored.was_replaced(student, field, value);
        let has_seen_stored =
            seen.as_ref().is_some_and(|seen| seen.values.iter().any(|it| it == stored.unwrap_or_default()));
        let is_later = has_seen_stored || self.stored.is_newer_than_mark(student, field, submission);
        if source == Source::HandedBack && was_replaced && !is_later {
            self.found.notes.push(format!(
                "{place}: `{value}` for {student}'s {name} was replaced earlier, and is not taken again; \
                 to go back to it, enter it in marks.csv"
            ));
            return Ok(());
        }
        let key = (student.clone(), field.clone());
        if let Some(other) = self.found.marks.get(&key)
            && other.value != *value
        {
            return Err(Error::Usage(format!(
                "{place}: {student}'s {name} is `{value}`, but `{}` in {}; keep one",
                other.value, other.place
            )));
        }
        self.found.marks.insert(key, entry);
        Ok(())
    }

    pub(super) fn add_comment(&mut self, comment: EnteredComment, place: String) -> Result<()> {
        let comments = self.stored.comments.get(&comment.student);
        let (replaces, stored) = comments.and_then(|comments| comments.on_line_of(&comment)).unzip();
        let is_unchanged = match stored {
            Some(stored) => stored.is_same_as(&comment),
            None => comment.text.is_empty(),
        };
        if is_unchanged {
            return Ok(());
        }
        let subject =
            format!("{}'s comment on {}, line {},", comment.student, printable(&comment.file), comment.line);
        let change = CommentChange { comment, replaces, place };
        let CommentChange { comment, place, .. } = &change;
        let others = self.found.comments.entry(comment.student.clone()).or_default();
        if let Some(other) = others.iter().find(|other| other.is_on_same_line(&change)) {
            if other.comment.text == comment.text {
                return Ok(());
            }
            return Err(Error::Usage(format!(
                "{place}: {subject} is `{}`, but `{}` in {}; keep one",
                comment.text, other.comment.text, other.place
            )));
        }
        if let Some(old) = stored.map(|stored| &stored.text)
            && !old.is_empty()
        {
            self.found.notes.push(format!("{place}: {subject} was `{old}`, and is now `{}`", comment.text));
        }
        others.push(change);
        Ok(())
    }
}
