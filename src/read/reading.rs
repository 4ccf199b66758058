//! Makes a submission of an upload.

use super::chosen::Source;
use super::documents;
use super::limits::require_within_limits;
use super::limits::{ReadError, ReadResult};
use super::search::{Searched, search};
use super::submission::{PassedOver, Submission};
use super::upload::{Entry, Upload};
use crate::course::Kata;
use crate::error::Result;
use crate::text::{digest, shortened};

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
    let Searched { work, entries } = search(upload, kata)?;
    submission.notes.extend(work.notes);
    if work.sources.is_empty() {
        return Err(nothing_to_grade(upload, &entries, kata));
    }
    for source in work.sources {
        add_source(&mut submission, source)?;
    }
    let mut hashed = Vec::new();
    for (file, text) in &submission.sources {
        hashed.extend([file.clone(), text.clone()]);
    }
    for file in kata.documents() {
        if let Some(digest) = documents::add(&mut submission, &entries, kata, file)? {
            hashed.extend([file.to_owned(), digest]);
        }
    }
    submission.hash = digest(hashed);
    Ok(submission)
}

fn add_source(submission: &mut Submission, source: Source) -> ReadResult<()> {
    let Source { file, path, decoded, rivals } = source;
    require_within_limits(&path, &decoded.text)?;
    if let Some(how) = decoded.saved_as {
        submission.notes.push(format!("{path} was saved {how}, and was read that way."));
    }
    if !rivals.is_empty() {
        submission.passed_over.push(PassedOver::Code { rivals, graded: path.clone() });
    }
    submission.sources.insert(file.clone(), decoded.text);
    submission.names.insert(file, path);
    Ok(())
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
