//! The **read** stage: finds a kata's files in what was handed in, however they were named and saved.
//!
//! It never changes a submission, and never follows a link or an archive's path out of one.

mod archive;
mod choose;
mod documents;
mod encoding;
mod names;
mod tarball;
mod upload;

pub use archive::Archive;
pub(crate) use archive::is_archive_name;
pub use choose::infer;
pub(crate) use documents::WRITE_UP_NOTE;
pub use encoding::decode;
pub use upload::{Entry, Upload, is_litter};

use crate::course::Kata;
use crate::error::{Error, Result};
use crate::result::Place;
use crate::syntax::{self, Sources, balance};
use crate::text::{digest, shortened};
use ra_ap_syntax::{AstNode, SyntaxKind, ast};
use std::collections::BTreeMap;
use std::path::PathBuf;

pub const LARGEST_SOURCE: u64 = 256 << 10;
pub const LARGEST_DOCUMENT: u64 = 64 << 20;
pub const DEEPEST_NESTING: usize = 2000;
const MOST_TOKENS: usize = 30_000;
const MOST_ITEMS: usize = 1000;
const LONGEST_SHOWN_LINE: usize = 300;

#[derive(Clone, Default)]
pub struct Submission {
    pub sources: Sources,
    /// The student's path for each of the kata's files that is there, documents included.
    pub names: BTreeMap<String, String>,
    pub documents: BTreeMap<String, Entry>,
    pub notes: Vec<String>,
    /// Files that may hold the work too, and were not graded.
    pub passed_over: Vec<String>,
    pub hash: String,
    /// Where it is edited, if it is likely to be checked there again.
    pub home: Option<PathBuf>,
}

#[doc(hidden)]
pub use crate::files::slashed;

pub fn read(upload: &Upload, kata: &Kata) -> Result<Submission> {
    let mut submission =
        Submission { notes: upload.notes.clone(), home: upload.home.clone(), ..Submission::default() };
    let chosen = choose::sources(upload, kata, &mut submission.notes)?;
    if chosen.sources.is_empty() {
        return Err(nothing_to_grade(upload, &chosen.entries, kata));
    }
    for (file, found) in chosen.sources {
        require_modest(&found.path, &found.decoded.text)?;
        submission.notes.extend(
            found
                .decoded
                .saved_as
                .map(|how| format!("{} was saved {how}, and was read as such.", found.path)),
        );
        submission.sources.insert(file.clone(), found.decoded.text);
        if !found.rivals.is_empty() {
            submission.passed_over.push(format!("{} (graded: {})", found.rivals.join(", "), found.path));
        }
        submission.names.insert(file, found.path);
    }
    let mut pieces: Vec<String> =
        submission.sources.iter().flat_map(|(file, text)| [file.clone(), text.clone()]).collect();
    for file in kata.documents() {
        if let Some(digest) = documents::add(&mut submission, &chosen.entries, kata, file)? {
            pieces.extend([file.to_owned(), digest]);
        }
    }
    submission.hash = digest(pieces);
    Ok(submission)
}

/// Says what the upload holds in place of the work.
fn nothing_to_grade(upload: &Upload, entries: &[Entry], kata: &Kata) -> Error {
    let detail = if let Some(note) = upload.notes.first() {
        format!(" ({})", note.trim_end_matches('.'))
    } else if entries.is_empty() {
        String::new()
    } else {
        let paths = crate::text::joined(entries.iter().map(|entry| &entry.path), ", ");
        format!(" (it has {})", shortened(&paths, 100))
    };
    Error::Usage(format!(
        "{} holds no {}{detail}; give the folder, zip or file with your {} work",
        upload.label, kata.student_files[0], kata.id
    ))
}

/// The grader's own work on a file has no clock, so its size bounds that.
fn require_modest(path: &str, text: &str) -> Result<()> {
    if balance::depth(text) > DEEPEST_NESTING {
        return Err(Error::Usage(format!(
            "{path} nests or chains its code more than {DEEPEST_NESTING} deep; split the longest expression"
        )));
    }
    let root = syntax::parse(text);
    let items = root
        .descendants()
        .filter(|node| ast::Item::can_cast(node.kind()) && node.kind() != SyntaxKind::MACRO_CALL);
    if syntax::tokens(&root).count() > MOST_TOKENS || items.count().max(root.children().count()) > MOST_ITEMS
    {
        return Err(Error::Usage(format!(
            "{path} has more than {MOST_TOKENS} tokens or {MOST_ITEMS} items; take out what is not part of the work"
        )));
    }
    Ok(())
}

impl Submission {
    /// For a kata's own solutions.
    pub fn of(sources: Sources) -> Submission {
        let names = sources.keys().map(|file| (file.clone(), file.clone())).collect();
        Submission { hash: digest(sources.values()), sources, names, ..Submission::default() }
    }

    pub fn name_of<'a>(&'a self, file: &'a str) -> &'a str {
        self.names.get(file).map_or(file, String::as_str)
    }

    /// `None` for a line that is not the student's. Without a width, the place runs to the line's end.
    pub fn place(&self, file: &str, line: usize, column: usize, width: Option<usize>) -> Option<Place> {
        let code = shortened(self.sources.get(file)?.lines().nth(line.checked_sub(1)?)?, LONGEST_SHOWN_LINE);
        let length = code.chars().count();
        let indent = code.chars().take_while(|c| c.is_whitespace()).count();
        let column = column.max(indent + 1).min(length + 1);
        let width = width.unwrap_or(usize::MAX).min(length + 1 - column).max(1);
        Some(Place { file: self.name_of(file).to_owned(), line, column, width, code })
    }

    /// `text` is a copy of the file that has kept its lines.
    pub fn place_at(&self, file: &str, text: &str, offset: usize, width: usize) -> Option<Place> {
        let column = text.get(..offset)?.chars().rev().take_while(|c| *c != '\n').count() + 1;
        self.place(file, syntax::line_of(text, offset), column, Some(width))
    }
}
