//! Finds the files that may hold the work, or say where it is, when the code that was handed in is the skeleton.

use super::candidates::{MOST_INSPECTED, MOST_RIVALS, extension_of, text_of};
use super::doubt::ReadDoubt;
use super::submission::Submission;
use super::upload::Entry;
use crate::course::Kata;
use crate::syntax::{self, Outline, file_name};

/// The types of file in which a student may leave a link.
const NOTE_TYPES: [&str; 7] = [".md", ".txt", ".html", ".htm", ".url", ".webloc", ""];
/// A longer text with links is likely to be the course's own.
const LONGEST_NOTE: usize = 2500;

pub(super) fn doubt(submission: &Submission, entries: &[Entry], kata: &Kata) -> Option<ReadDoubt> {
    if !submission.is_untouched {
        return None;
    }
    let is_beside_or_above = |entry: &&Entry| submission.paths().any(|path| path.starts_with(entry.folder()));
    // A document that only stands in for the write-up may be the code just as well.
    let is_asked_for =
        |file: &String| !submission.documents.contains_key(file) || kata.documents().any(|it| it == file);
    let is_not_graded = |entry: &&Entry| {
        !submission.names.iter().any(|(file, path)| *path == entry.path && is_asked_for(file))
    };
    let others = entries.iter().filter(is_beside_or_above).filter(is_not_graded).take(MOST_INSPECTED);
    let skeleton = Outline::of(&kata.skeleton);
    let headers =
        Vec::from_iter(skeleton.functions().map(|(item, _)| format!("fn {}", syntax::last_name(&item.name))));
    let found = others.filter(|entry| may_hold_work(entry, kata, &headers)).take(MOST_RIVALS);
    let files: Vec<String> = found.map(|entry| entry.path.clone()).collect();
    (!files.is_empty()).then_some(ReadDoubt::BesideSkeleton { files })
}

/// `headers` are how the skeleton's functions start, as in `fn main`.
fn may_hold_work(entry: &Entry, kata: &Kata, headers: &[String]) -> bool {
    let extension = extension_of(entry.name()).to_lowercase();
    let handed_out = kata.folder("skeleton").find(|(path, _)| file_name(path) == entry.name());
    // The search for the work has looked at each Rust file.
    if extension == ".rs" {
        return false;
    }
    // What is no text, such as a document or a picture, can't be looked into.
    let is_text = |text: &String| !text.contains(|c: char| c.is_control() && !c.is_whitespace());
    let Some(text) = text_of(entry).ok().map(|decoded| decoded.text).filter(is_text) else {
        return handed_out.is_none();
    };
    let namesake = handed_out.map(|(_, bytes)| String::from_utf8_lossy(bytes)).unwrap_or_default();
    // A work folder's README has the name of the kata's, and another title.
    let given = if namesake.lines().next() == text.lines().next() { &*namesake } else { "" };
    let has_more = |words: &str| text.matches(words).count() > given.matches(words).count();
    let is_note = NOTE_TYPES.contains(&&*extension) && text.len() <= given.len() + LONGEST_NOTE;
    (is_note && has_more("://")) || headers.iter().any(|header| has_more(header))
}
