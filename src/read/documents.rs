//! Finds the write-up of a manual part. A problem with a write-up never stops the code from being graded.

use super::candidates::{Fit, extension_of, fit_by_name, named_after, stem_of};
use super::doubt::ReadDoubt;
use super::refusal::{LARGEST_DOCUMENT, ReadError, ReadResult};
use super::submission::{Document, Submission};
use super::upload::Entry;
use crate::course::Kata;

/// A file of one of these types may be a write-up, whatever its name.
const DOCUMENT_TYPES: [&str; 7] = [".pdf", ".docx", ".doc", ".odt", ".rtf", ".pages", ".md"];
const MOST_COMPARED: usize = 10;

/// The files that fit best: by name, then by name with another type, then by type, and last any document.
fn candidates<'a>(entries: &'a [Entry], kata: &Kata, file: &str) -> Vec<&'a Entry> {
    let own_type = extension_of(file).to_lowercase();
    let type_of = |entry: &Entry| extension_of(entry.name()).to_lowercase();
    let is_named = |entry: &Entry| named_after(entry.name(), kata.documents()) == Some(file);
    let has_other_type = |entry: &Entry| {
        let extension = type_of(entry);
        let is_usual = extension.len() > 1 && extension[1..].chars().all(|c| c.is_ascii_alphanumeric());
        let renamed = format!("{}{own_type}", stem_of(entry.name()));
        is_usual && extension != ".rs" && named_after(&renamed, kata.documents()) == Some(file)
    };
    let is_unclaimed = |entry: &Entry| {
        let is_handout = kata.folder("skeleton").any(|(name, _)| name == entry.name());
        let is_readme = entry.name().to_lowercase().starts_with("readme");
        let is_of_a_part =
            kata.documents().any(|other| fit_by_name(stem_of(entry.name()), stem_of(other)).is_some());
        !is_handout && !is_readme && !is_of_a_part && named_after(entry.name(), kata.documents()).is_none()
    };
    let has_own_type = |entry: &Entry| is_unclaimed(entry) && type_of(entry) == own_type;
    let is_document = |entry: &Entry| is_unclaimed(entry) && DOCUMENT_TYPES.contains(&&*type_of(entry));
    let tests: [&dyn Fn(&Entry) -> bool; 4] = [&is_named, &has_other_type, &has_own_type, &is_document];
    for fits in tests {
        let mut found: Vec<&Entry> = entries.iter().filter(|entry| fits(entry)).collect();
        found.sort_by_key(|entry| {
            let fit = fit_by_name(entry.name(), file).unwrap_or(Fit::Contents);
            (fit, !DOCUMENT_TYPES.contains(&&*type_of(entry)), entry.depth())
        });
        if !found.is_empty() {
            return found;
        }
    }
    Vec::new()
}

/// Adds the write-up `file` to the submission, and returns its digest. One of another type keeps its own extension.
pub(super) fn add(
    submission: &mut Submission,
    entries: &[Entry],
    kata: &Kata,
    file: &str,
) -> ReadResult<Option<String>> {
    let found = candidates(entries, kata, file);
    let Some((best, others)) = found.split_first() else { return Ok(None) };
    let digest = match best.digest(LARGEST_DOCUMENT) {
        Ok(digest) => digest,
        Err(ReadError::Refused(why)) => {
            note_problem(submission, format!("{why}."));
            return Ok(None);
        }
        Err(fault) => return Err(fault),
    };
    let extension = extension_of(best.name()).to_lowercase();
    let mut name = file.to_owned();
    if fit_by_name(best.name(), file).is_none() && extension != extension_of(file).to_lowercase() {
        note_problem(submission, format!("{} is there, but {file} was asked for.", best.path));
        name = format!("{}{extension}", stem_of(file));
    } else if best.name() != file {
        submission.notes.push(format!("{} was used as {file}.", best.path));
    }
    let differs = |other: &&&Entry| other.digest(LARGEST_DOCUMENT).ok().as_ref() != Some(&digest);
    let rivals: Vec<String> =
        others.iter().take(MOST_COMPARED).filter(differs).map(|other| other.path.clone()).collect();
    if !rivals.is_empty() {
        submission.notes.push(format!("{} could also be {file}.", rivals.join(" or ")));
        submission.doubts.push(ReadDoubt::WriteUp { rivals, used: best.path.clone() });
    }
    submission.names.insert(name.clone(), best.path.clone());
    submission.documents.insert(name, Document { entry: (*best).clone(), digest: digest.clone() });
    Ok(Some(digest))
}

fn note_problem(submission: &mut Submission, problem: String) {
    submission.notes.push(format!("Write-up: {problem}"));
    submission.write_up_problems.push(problem);
}
