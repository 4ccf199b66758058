//! Decides which file of an upload is which file of a kata, by its name and by what it defines.
//!
//! An untouched skeleton never wins over work. Other work that differs is named as a rival.

use super::candidates::{
    self, Fit, MOST_INSPECTED, Source, Unread, Work, fit_by_name, is_editors_backup, is_untouched,
    may_be_code, named_after, text_of,
};
use super::doubt::ReadDoubt;
use super::encoding::Decoded;
use super::package_tree::defined_names;
use super::refusal::{DEEPEST_NESTING, ReadError, ReadResult};
use super::upload::{Entry, Upload};
use crate::course::{GIVEN, Kata};
use crate::syntax::{self, folder_of};
use crate::text::{joined, shortened};

type Candidate = candidates::Candidate<Rank>;

/// Orders the candidates for one file. The least wins, and an earlier field counts before a later one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_untouched: bool,
    defines_nothing: bool,
    is_in_archive: bool,
    is_apart_from_first_file: bool,
    fit: Fit,
    depth: usize,
}

/// How many of a file's functions a text must define to be taken for that file.
#[derive(Clone, Copy)]
enum Needed {
    One,
    Half,
}

/// Whether the text defines enough of the file's functions. `main` alone tells nothing.
fn defines(needed: Needed, text: &str, kata: &Kata, file: &str) -> bool {
    let words: Vec<&str> = crate::syntax::split_into_words(text).collect();
    let is_defined = |name: &str| words.windows(2).any(|pair| pair == ["fn", name]);
    let own: Vec<_> = kata.graded().filter(|function| function.file == file).collect();
    if let [only] = own[..]
        && only.is_main()
    {
        let calls_the_kata =
            kata.graded().any(|function| !function.is_main() && words.contains(&function.name.as_str()));
        return is_defined(&only.name) && (calls_the_kata || kata.graded().count() == 1);
    }
    let defined: Vec<_> = own.iter().filter(|function| is_defined(&function.name)).collect();
    if defined.iter().all(|function| function.is_main()) {
        return false;
    }
    match needed {
        Needed::One => true,
        Needed::Half => 2 * defined.len() >= own.len(),
    }
}

/// The search for a kata's files, one after another.
struct Search<'a> {
    kata: &'a Kata,
    upload: &'a Upload,
    entries: &'a [Entry],
    chosen: Vec<Candidate>,
    /// The paths of all candidates for the earlier files.
    used: Vec<String>,
    /// Files with a fitting name that can't be read.
    unread: &'a mut Vec<Unread>,
}

impl Search<'_> {
    fn named_after(&self, entry: &Entry) -> Option<&str> {
        named_after(entry.name(), self.kata.student_files.iter().map(String::as_str))
    }

    fn candidate(&self, entry: &Entry, decoded: Decoded, file: &str, fit: Fit) -> Candidate {
        let first_folder = self.chosen.first().map(|first| folder_of(&first.source.path));
        let rank = Rank {
            is_untouched: is_untouched(&decoded.text, self.kata.text("skeleton", file)),
            defines_nothing: !defines(Needed::One, &decoded.text, self.kata, file),
            is_in_archive: self.upload.entries.iter().all(|loose| loose.path != entry.path),
            is_apart_from_first_file: first_folder.is_some_and(|folder| folder != folder_of(&entry.path)),
            fit,
            depth: entry.depth(),
        };
        let source = Source { file: file.to_owned(), path: entry.path.clone(), decoded, rivals: Vec::new() };
        Candidate { source, rank }
    }

    fn by_name(&mut self, file: &str) -> ReadResult<Vec<Candidate>> {
        let mut found = Vec::new();
        for entry in self.entries {
            let is_graded = self.chosen.iter().any(|other| other.source.path == entry.path);
            if is_graded || self.named_after(entry) != Some(file) || found.len() == MOST_INSPECTED {
                continue;
            }
            let fit = fit_by_name(entry.name(), file).unwrap_or(Fit::AlteredName);
            let has_exact_name = || self.entries.iter().any(|other| other.name() == file);
            match text_of(entry) {
                Ok(decoded) => found.push(self.candidate(entry, decoded, file, fit)),
                Err(ReadError::Refused(why)) if fit == Fit::AlteredName && has_exact_name() => {
                    self.unread.push(Unread { path: entry.path.clone(), why });
                }
                Err(error) => return Err(error),
            }
        }
        Ok(found)
    }

    fn by_contents(&self, file: &str, has_named: bool) -> ReadResult<Vec<Candidate>> {
        let is_only_file = self.entries.len() == 1;
        let is_free = |entry: &&Entry| entry.name() != GIVEN && !self.used.contains(&entry.path);
        let may_be_work = |entry: &&Entry| is_only_file || may_be_code(entry.name());
        let mut found = Vec::new();
        for entry in self.entries.iter().filter(is_free).filter(may_be_work).take(MOST_INSPECTED) {
            let owner = self.named_after(entry);
            if owner == Some(file) || (has_named && (owner.is_some() || is_editors_backup(&entry.path))) {
                continue;
            }
            let decoded = match text_of(entry) {
                Ok(decoded) => decoded,
                Err(ReadError::Refused(_)) if !is_only_file || !may_be_code(entry.name()) => continue,
                Err(error) => return Err(error),
            };
            // Any program has a `main.rs`, so that name alone says nothing of what is in it.
            let is_another_file = owner.is_some_and(|owner| {
                owner != "main.rs" && defines(Needed::One, &decoded.text, self.kata, owner)
            });
            let needed = if is_only_file { Needed::One } else { Needed::Half };
            if !is_another_file && defines(needed, &decoded.text, self.kata, file) {
                found.push(self.candidate(entry, decoded, file, Fit::Contents));
            }
        }
        Ok(found)
    }

    fn choose(&mut self, file: &str, notes: &mut Vec<String>) -> ReadResult<()> {
        let mut candidates = self.by_name(file)?;
        candidates.extend(self.by_contents(file, !candidates.is_empty())?);
        self.used.extend(candidates.iter().map(|found| found.source.path.clone()));
        let best = candidates::best_of(candidates, |rank| rank.is_untouched, str::to_owned, notes)?;
        self.chosen.extend(best);
        Ok(())
    }
}

/// Chooses a file of the upload for each of the kata's files that is there.
pub(super) fn work(
    upload: &Upload,
    entries: &[Entry],
    kata: &Kata,
    unread: &mut Vec<Unread>,
) -> ReadResult<Work> {
    let mut search = Search { kata, upload, entries, chosen: Vec::new(), used: Vec::new(), unread };
    let mut notes = Vec::new();
    for file in &kata.student_files {
        search.choose(file, &mut notes)?;
    }
    notes.extend(note_on_additions(entries, kata));
    let fit = fit_of(&search.chosen, kata);
    let doubts = Vec::from_iter(
        of_other_assignment(&search.chosen).map(|graded| ReadDoubt::OtherAssignment { graded }),
    );
    let sources = search.chosen.into_iter().map(|found| found.source).collect();
    Ok(Work { sources, notes, fit, doubts })
}

/// The path of a file that defines only other things than the kata's functions, if no file has any of those.
fn of_other_assignment(chosen: &[Candidate]) -> Option<String> {
    if chosen.iter().any(|found| !found.rank.defines_nothing && !found.rank.is_untouched) {
        return None;
    }
    let is_other_code = |found: &&Candidate| {
        !found.rank.is_untouched && !defined_names(&found.source.decoded.text).is_empty()
    };
    chosen.iter().find(is_other_code).map(|found| found.source.path.clone())
}

/// How well the chosen files fit the kata. `None` if they say nothing for it.
fn fit_of(chosen: &[Candidate], kata: &Kata) -> Option<Fit> {
    if chosen.iter().any(|found| !found.rank.defines_nothing) {
        return Some(Fit::ExactName);
    }
    // A name alone counts for less than the kata's functions, even if it is exact.
    let first_file = chosen.iter().find(|found| found.source.file == kata.student_files[0])?;
    Some(first_file.rank.fit.max(Fit::AlteredName))
}

const LONGEST_LIST: usize = 100;

/// A note that names what was added, if anything was.
pub(super) fn note_on_additions(entries: &[Entry], kata: &Kata) -> Option<String> {
    let original = kata.trusted(GIVEN)?;
    let copy = text_of(entries.iter().find(|entry| entry.name() == GIVEN)?).ok()?.text;
    // The parser recurses, and nothing else has checked this file.
    if syntax::balance::depth(&copy) > DEEPEST_NESTING {
        return None;
    }
    let known = item_names(original);
    let mut added = item_names(&copy);
    added.retain(|name| !known.contains(name));
    if added.is_empty() {
        return None;
    }
    let names = shortened(&joined(added.iter().map(|name| format!("`{name}`")), ", "), LONGEST_LIST);
    Some(format!(
        "Grading uses the original {GIVEN}, which does not have {names}. Put your own code in your own file."
    ))
}

/// The names of a file's items, without its tests.
fn item_names(text: &str) -> Vec<String> {
    let items = syntax::parse(text).children().filter(|item| !syntax::is_test_code(item));
    items.filter_map(|item| syntax::name_of(&item)).collect()
}
