//! Finds what a student has in a package's `tests/`: their work beside the kata's tests, and tests of their own.

use super::candidates::{
    self, Candidate, Fit, MOST_INSPECTED, Source, Work, fit_by_name, is_untouched, text_of,
};
use super::encoding::Decoded;
use super::package_tree::{defined_names, has_half};
use super::refusal::{ReadResult, SizeLimits};
use super::submission::Submission;
use super::upload::Entry;
use crate::course::package::{SOURCE_FOLDER, TESTS_FOLDER};
use crate::course::{Kata, Subject};
use crate::files::Files;
use crate::syntax::{Sources, file_name};

/// Orders the candidates for one file. The least wins, and an earlier field counts before a later one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_untouched: bool,
    lacks_the_katas_items: bool,
    is_out_of_place: bool,
    fit: Fit,
}

/// Adds the kata's files in `tests/` to the work in `src/`. What is not handed in is then as the skeleton has it.
pub(super) fn add(work: &mut Work, entries: &[Entry], kata: &Kata) -> ReadResult<()> {
    let has_src = !work.sources.is_empty();
    for file in kata.student_files.iter().filter(|file| file.starts_with(TESTS_FOLDER)) {
        let found = candidates_for(file, entries, &kata.skeleton[file])?;
        if let Some(best) =
            candidates::best_of(found, |rank| rank.is_untouched, str::to_owned, &mut work.notes)?
        {
            work.fit = work.fit.or(Some(best.rank.fit.max(Fit::AlteredName)));
            work.sources.push(best.source);
        }
    }
    if work.sources.is_empty() {
        return Ok(());
    }
    for (file, text) in kata.skeleton.iter().filter(|(file, _)| !has_src || file.starts_with(TESTS_FOLDER)) {
        if work.sources.iter().any(|source| source.file == *file) {
            continue;
        }
        if kata.is_student_file(file) {
            work.notes.push(format!("{file} was not handed in, so the skeleton's was used."));
        }
        let decoded = Decoded { text: text.clone(), saved_as: None, other_encoding: None };
        work.sources.push(Source { file: file.clone(), path: file.clone(), decoded, rivals: Vec::new() });
    }
    Ok(())
}

fn candidates_for(file: &str, entries: &[Entry], skeleton: &str) -> ReadResult<Vec<Candidate<Rank>>> {
    let mut found = Vec::new();
    let folder = format!("/{}", crate::syntax::folder_of(file)).to_ascii_lowercase();
    for entry in entries {
        let is_out_of_place = !format!("/{}", entry.folder()).to_ascii_lowercase().ends_with(&folder);
        // Any package has a `main.rs`.
        let may_be_loose = file_name(file) != "main.rs";
        let Some(fit) =
            fit_by_name(entry.name(), file_name(file)).filter(|_| may_be_loose || !is_out_of_place)
        else {
            continue;
        };
        let decoded = text_of(entry)?;
        let lacks_the_katas_items = !has_half(&defined_names(&decoded.text), &defined_names(skeleton));
        let rank = Rank {
            is_untouched: is_untouched(&decoded.text, Some(skeleton)),
            lacks_the_katas_items,
            is_out_of_place,
            fit,
        };
        // That is another exercise's file.
        if lacks_the_katas_items && (is_out_of_place || fit != Fit::ExactName) && entries.len() > 1 {
            continue;
        }
        found.push(Candidate {
            source: Source { file: file.to_owned(), path: entry.path.clone(), decoded, rivals: Vec::new() },
            rank,
        });
        if found.len() == MOST_INSPECTED {
            break;
        }
    }
    Ok(found)
}

/// The Rust files in the `tests/` beside the student's `src/`, if a part is about their own tests.
pub(super) fn own_tests(submission: &Submission, entries: &[Entry], kata: &Kata) -> ReadResult<Files> {
    let mut tests = Sources::new();
    if kata.package().is_none()
        || !kata.parts.iter().any(|part| matches!(part.subject, Subject::Tests { .. }))
    {
        return Ok(Files::new());
    }
    let top_of = |(file, path): (&String, &String)| {
        path.strip_suffix(file.as_str())
            .filter(|_| file.starts_with(SOURCE_FOLDER) && kata.is_student_file(file))
            .map(str::to_owned)
    };
    let top = submission.names.iter().find_map(top_of).unwrap_or_default();
    for entry in entries {
        let Some(name) =
            entry.path.strip_prefix(&top).filter(|it| it.starts_with(TESTS_FOLDER) && it.ends_with(".rs"))
        else {
            continue;
        };
        let text = text_of(entry)?.text;
        if !kata.is_student_file(name) && !is_untouched(&text, kata.text("skeleton", name)) {
            SizeLimits::USUAL.require_of_file(&entry.path, &text)?;
            tests.insert(name.to_owned(), text);
            SizeLimits::USUAL.require_of_modules(&entry.path, &tests)?;
        }
    }
    Ok(tests.into_iter().map(|(name, text)| (name, text.into_bytes())).collect())
}
