//! Finds the files that may hold the work, or say where it is, when the code that was handed in is the skeleton.

use super::candidates::{MOST_INSPECTED, MOST_RIVALS, extension_of, text_of};
use super::doubt::ReadDoubt;
use super::submission::Submission;
use super::upload::Entry;
use crate::course::Kata;
use crate::syntax::{self, Outline, file_name};

/// Documents, links and pictures, which are not looked into.
const CLOSED_TYPES: [&str; 11] =
    [".docx", ".doc", ".odt", ".rtf", ".pages", ".pdf", ".url", ".webloc", ".png", ".jpg", ".jpeg"];
const TEXT_TYPES: [&str; 5] = [".md", ".txt", ".html", ".htm", ""];
/// A longer text is more than a note that says where the work is.
const LONGEST_NOTE: usize = 400;

pub(super) fn doubt(submission: &Submission, entries: &[Entry], kata: &Kata) -> Option<ReadDoubt> {
    if !submission.is_untouched {
        return None;
    }
    let is_beside_or_above = |entry: &&Entry| submission.paths().any(|path| path.starts_with(entry.folder()));
    let is_not_graded = |entry: &&Entry| submission.paths().all(|path| path != entry.path);
    let others = entries.iter().filter(is_beside_or_above).filter(is_not_graded).take(MOST_INSPECTED);
    let found = others.filter(|entry| may_hold_work(entry, kata)).take(MOST_RIVALS);
    let files: Vec<String> = found.map(|entry| entry.path.clone()).collect();
    (!files.is_empty()).then_some(ReadDoubt::BesideSkeleton { files })
}

fn may_hold_work(entry: &Entry, kata: &Kata) -> bool {
    let extension = extension_of(entry.name()).to_lowercase();
    let handed_out = kata.folder("skeleton").find(|(path, _)| file_name(path) == entry.name());
    if CLOSED_TYPES.contains(&&*extension) {
        return handed_out.is_none();
    }
    if !TEXT_TYPES.contains(&&*extension) {
        return false;
    }
    let Ok(decoded) = text_of(entry) else { return false };
    let given = handed_out.map(|(_, bytes)| String::from_utf8_lossy(bytes)).unwrap_or_default();
    let has_more = |words: &str| decoded.text.matches(words).count() > given.matches(words).count();
    let is_note = decoded.text.len() <= given.len() + LONGEST_NOTE;
    let skeleton = Outline::of(&kata.skeleton);
    (is_note && has_more("://"))
        || skeleton.functions().any(|(item, _)| has_more(&format!("fn {}", syntax::last_name(&item.name))))
}
