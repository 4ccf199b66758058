//! Makes a submission of an upload: a kata's files, as they were found in it.

use super::candidates::{Source, entry_at, text_of};
use super::documents;
use super::doubt::ReadDoubt;
use super::refusal::{ReadError, ReadResult, SizeLimits};
use super::search::search;
use super::upload::{Entry, Upload};
use crate::course::Kata;
use crate::error::Result;
use crate::result::Place;
use crate::syntax::{self, Sources};
use crate::text::{digest, shortened};
use std::collections::BTreeMap;
use std::path::PathBuf;

const LONGEST_SHOWN_LINE: usize = 300;

/// One student's work on one kata, ready to be graded. [`read`](read) makes it from an upload.
#[derive(Clone, Default)]
pub struct Submission {
    pub(crate) sources: Sources,
    /// The student's own files that the code includes, and their own files of tests, by their paths in the package.
    pub(crate) included: crate::files::Files,
    /// The student's path for each of the kata's files that is there, documents included.
    pub(crate) names: BTreeMap<String, String>,
    pub(crate) documents: BTreeMap<String, Document>,
    pub(crate) notes: Vec<String>,
    /// What the notes say of a write-up that is not as asked. A class's results repeat it for staff.
    pub(crate) write_up_problems: Vec<String>,
    pub(crate) doubts: Vec<ReadDoubt>,
    /// Whether all its code is empty, or is as the skeleton has it.
    pub(crate) is_untouched: bool,
    pub(crate) hash: String,
    /// Where it is edited, if it is likely to be checked there again.
    pub(crate) home: Option<PathBuf>,
}

/// The write-up of a manual part.
#[derive(Clone)]
pub struct Document {
    pub(crate) entry: Entry,
    /// As [`Entry::digest`] gives it.
    pub(crate) digest: String,
}

impl Submission {
    /// A submission of just this code, for a kata's own solutions.
    pub(crate) fn of(sources: Sources) -> Submission {
        let names = sources.keys().map(|file| (file.clone(), file.clone())).collect();
        Submission { hash: digest(sources.values()), sources, names, ..Submission::default() }
    }

    /// The upload's paths of all that is graded.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        self.names.values().map(String::as_str)
    }

    pub(crate) fn name_of<'a>(&'a self, file: &'a str) -> &'a str {
        self.names.get(file).map_or(file, String::as_str)
    }

    /// A place in the student's code.
    /// `None` for a line that is not the student's. Without a width, the place runs to the line's end.
    pub(crate) fn place(
        &self,
        file: &str,
        line: usize,
        column: usize,
        width: Option<usize>,
    ) -> Option<Place> {
        let code = shortened(self.sources.get(file)?.lines().nth(line.checked_sub(1)?)?, LONGEST_SHOWN_LINE);
        let length = code.chars().count();
        let indent = code.chars().take_while(char::is_ascii_whitespace).count();
        let column = column.max(indent + 1).min(length + 1);
        let width = width.unwrap_or(usize::MAX).min(length + 1 - column).max(1);
        Some(Place { file: self.name_of(file).to_owned(), line, column, width, code })
    }

    /// The place of a byte offset in `text`, which is a copy of the file that has kept its lines.
    pub(crate) fn place_at(&self, file: &str, text: &str, offset: usize, width: usize) -> Option<Place> {
        let column = text.get(..offset)?.chars().rev().take_while(|c| *c != '\n').count() + 1;
        self.place(file, syntax::line_of(text, offset), column, Some(width))
    }
}

/// Finds the kata's files in the upload, however they were named and saved.
///
/// Fails if the upload holds none of them, if it is unclear which file is meant, or if a file is too large.
pub fn read(upload: &Upload, kata: &Kata) -> Result<Submission> {
    Ok(submission_in(upload, kata)?)
}

/// [`read`], for a caller that must know whether the student is to blame.
pub(crate) fn submission_in(upload: &Upload, kata: &Kata) -> ReadResult<Submission> {
    let mut submission =
        Submission { notes: upload.notes.clone(), home: upload.home.clone(), ..Submission::default() };
    let (work, entries) = search(upload, kata)?;
    submission.notes.extend(work.notes);
    if work.sources.is_empty() {
        return Err(nothing_to_grade(upload, &entries, kata));
    }
    submission.is_untouched = work.sources.iter().all(|source| source.is_untouched(kata));
    for doubt in work.doubts {
        submission.notes.push(format!("{doubt}."));
        submission.doubts.push(doubt);
    }
    for source in work.sources {
        add_source(&mut submission, source, kata)?;
    }
    if kata.package().is_none() {
        add_own_modules(&mut submission, &entries, kata)?;
    }
    submission.notes.extend(super::edited_tests::notes(&submission, &entries, kata));
    let mut hashed = Vec::new();
    for (file, text) in &submission.sources {
        hashed.extend([file.clone(), text.clone()]);
    }
    submission.included = super::included::files(&submission, &entries, kata)?;
    submission.included.extend(super::beside_tests::own_tests(&submission, &entries, kata)?);
    for (file, bytes) in &submission.included {
        hashed.extend([file.clone(), digest([bytes])]);
    }
    for file in kata.documents() {
        if let Some(digest) = documents::add(&mut submission, &entries, kata, file)? {
            hashed.extend([file.to_owned(), digest]);
        }
    }
    if let Some(doubt) = super::beside_skeleton::doubt(&submission, &entries, kata) {
        submission.notes.push(format!("{doubt}."));
        submission.doubts.push(doubt);
    }
    submission.hash = digest(hashed);
    Ok(submission)
}

fn add_source(submission: &mut Submission, source: Source, kata: &Kata) -> ReadResult<()> {
    let Source { file, path, decoded, rivals } = source;
    SizeLimits::of(kata).require_of_file(&path, &decoded.text)?;
    if let Some(how) = decoded.saved_as {
        submission.notes.push(format!("{path} was saved {how}, and was read that way."));
    }
    if !rivals.is_empty() {
        submission.doubts.push(ReadDoubt::Code { rivals, graded: path.clone() });
    }
    submission.sources.insert(file.clone(), decoded.text);
    submission.names.insert(file, path);
    Ok(())
}

/// Adds the files that the student's own `mod` lines lead to, in a kata of single files.
fn add_own_modules(submission: &mut Submission, entries: &[Entry], kata: &Kata) -> ReadResult<()> {
    let root = submission.name_of(&kata.root_file).to_owned();
    loop {
        let mut modules = syntax::module_places(&submission.sources, &kata.root_file);
        modules.retain(|places| {
            places.iter().all(|it| !kata.has_module(it) && !submission.sources.contains_key(it))
        });
        let stays_inside = |file: &&String| file.split('/').all(|name| !matches!(name, "" | "." | ".."));
        let found = modules.iter().flatten().filter(stays_inside).find_map(|file| {
            let path = format!("{}{file}", syntax::folder_of(&root));
            Some((file.clone(), entry_at(entries, &path)?))
        });
        let Some((file, entry)) = found else { return Ok(()) };
        let source = Source { file, path: entry.path.clone(), decoded: text_of(entry)?, rivals: Vec::new() };
        add_source(submission, source, kata)?;
        SizeLimits::USUAL.require_of_modules(&root, &submission.sources)?;
    }
}

/// Says what the upload holds in place of the work.
fn nothing_to_grade(upload: &Upload, entries: &[Entry], kata: &Kata) -> ReadError {
    let detail = if let Some(note) = upload.notes.first() {
        format!(" ({})", note.trim_end_matches('.'))
    } else if entries.is_empty() {
        String::new()
    } else {
        let paths = crate::text::joined(entries.iter().map(|entry| &entry.path), ", ");
        format!(" (it has {})", shortened(&paths, 100))
    };
    ReadError::Refused(format!(
        "{} has no {}{detail}; give the folder, zip or file with your {} work",
        upload.label, kata.student_files[0], kata.id
    ))
}
