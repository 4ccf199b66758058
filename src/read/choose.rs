//! Decides which file of an upload is which file of a kata, by its name and by what it defines.
//!
//! An untouched skeleton never wins over work. Other work that differs is named as a rival.

use super::encoding::{Decoded, decode};
use super::limits::LARGEST_SOURCE;
use super::names::{Fit, fit_by_name, may_be_code, named_after};
use super::upload::{Entry, Upload};
use crate::course::{GIVEN, Kata};
use crate::error::{Error, Result};
use crate::text::joined;
use std::collections::BTreeMap;

/// How many files are opened to see what they define.
const MOST_INSPECTED: usize = 100;
/// How many archives side by side are opened, and how many inside each other.
const MOST_ARCHIVES: usize = 4;
const DEEPEST_ARCHIVE: usize = 2;
const MOST_RIVALS: usize = 3;
/// Archives that can't be opened here, and may hold the work.
const OTHER_ARCHIVES: [&str; 6] = [".rar", ".7z", ".xz", ".bz2", ".zst", ".gz"];

/// A file of the upload that could be one of the kata's.
pub struct Candidate {
    /// The kata's name for it.
    pub file: String,
    pub path: String,
    pub decoded: Decoded,
    /// Other files that could have been meant, and that differ.
    pub rivals: Vec<String>,
    rank: Rank,
}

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

/// The files to grade.
pub struct Chosen {
    pub sources: Vec<Candidate>,
    /// The upload's files, and those of the archives in it that were opened.
    pub entries: Vec<Entry>,
}

fn text_of(entry: &Entry) -> Result<Decoded> {
    let decoded = decode(&entry.bytes(LARGEST_SOURCE)?);
    let is_document = ["{\\rtf", "%PDF", "PK\u{3}\u{4}"].iter().any(|magic| decoded.text.starts_with(magic));
    if is_document || decoded.text.matches('\0').count() > 8 {
        return Err(Error::Usage(format!(
            "{} is not plain text; save the code from a code editor",
            entry.path
        )));
    }
    Ok(decoded)
}

/// How many of a file's functions a text must define to be taken for that file.
#[derive(Clone, Copy)]
enum Needed {
    One,
    Half,
}

/// Whether the text defines enough of the file's functions. `main` alone tells nothing.
fn defines(needed: Needed, text: &str, kata: &Kata, file: &str) -> bool {
    let words: Vec<&str> =
        text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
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

/// Whether the text is empty, or is the skeleton but for its layout and its lines of comment.
fn is_untouched(text: &str, kata: &Kata, file: &str) -> bool {
    let code_of = |text: &str| -> String {
        let lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        lines.flat_map(str::split_whitespace).collect()
    };
    let code = code_of(text);
    code.is_empty() || kata.text("skeleton", file).is_some_and(|skeleton| code_of(skeleton) == code)
}

fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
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
    unread: Vec<Unread>,
}

/// A file or an archive that may hold the work, and can't be read.
struct Unread {
    path: String,
    why: String,
}

impl Search<'_> {
    fn named_after(&self, entry: &Entry) -> Option<&str> {
        named_after(entry.name(), self.kata.student_files.iter().map(String::as_str))
    }

    fn candidate(&self, entry: &Entry, decoded: Decoded, file: &str, fit: Fit) -> Candidate {
        let first_folder = self.chosen.first().map(|first| folder_of(&first.path));
        let rank = Rank {
            is_untouched: is_untouched(&decoded.text, self.kata, file),
            defines_nothing: !defines(Needed::One, &decoded.text, self.kata, file),
            is_in_archive: self.upload.entries.iter().all(|loose| loose.path != entry.path),
            is_apart_from_first_file: first_folder.is_some_and(|folder| folder != folder_of(&entry.path)),
            fit,
            depth: entry.depth(),
        };
        Candidate { file: file.to_owned(), path: entry.path.clone(), decoded, rivals: Vec::new(), rank }
    }

    fn by_name(&mut self, file: &str) -> Result<Vec<Candidate>> {
        let mut found = Vec::new();
        for entry in self.entries {
            let is_graded = self.chosen.iter().any(|other| other.path == entry.path);
            if is_graded || self.named_after(entry) != Some(file) || found.len() == MOST_INSPECTED {
                continue;
            }
            let fit = fit_by_name(entry.name(), file).unwrap_or(Fit::AlteredName);
            let has_exact_name = || self.entries.iter().any(|other| other.name() == file);
            match text_of(entry) {
                Ok(decoded) => found.push(self.candidate(entry, decoded, file, fit)),
                Err(Error::Usage(why)) if fit == Fit::AlteredName && has_exact_name() => {
                    self.unread.push(Unread { path: entry.path.clone(), why });
                }
                Err(error) => return Err(error),
            }
        }
        Ok(found)
    }

    fn by_contents(&self, file: &str, has_named: bool) -> Result<Vec<Candidate>> {
        let is_only_file = self.entries.len() == 1;
        let is_free = |entry: &&Entry| entry.name() != GIVEN && !self.used.contains(&entry.path);
        let may_be_work = |entry: &&Entry| is_only_file || may_be_code(entry.name());
        let mut found = Vec::new();
        for entry in self.entries.iter().filter(is_free).filter(may_be_work).take(MOST_INSPECTED) {
            let owner = self.named_after(entry);
            let is_editors_backup = [".bak", ".orig", ".bk", "~"].iter().any(|end| entry.path.ends_with(end));
            if owner == Some(file) || (has_named && (owner.is_some() || is_editors_backup)) {
                continue;
            }
            let decoded = match text_of(entry) {
                Ok(decoded) => decoded,
                Err(Error::Usage(_)) if !is_only_file || !may_be_code(entry.name()) => continue,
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

    fn choose(&mut self, file: &str, notes: &mut Vec<String>) -> Result<()> {
        let mut others = self.by_name(file)?;
        others.extend(self.by_contents(file, !others.is_empty())?);
        if others.is_empty() {
            return Ok(());
        }
        self.used.extend(others.iter().map(|found| found.path.clone()));
        others.sort_by_key(|found| found.rank);
        let mut best = others.remove(0);
        others.retain(|other| other.decoded.text.trim() != best.decoded.text.trim());
        if !best.rank.is_untouched
            && let Some(equal) = others.iter().find(|other| other.rank == best.rank)
        {
            return Err(Error::Usage(format!(
                "{} and {} could both be {file}, and they differ; keep only the one to grade",
                best.path, equal.path
            )));
        }
        others.truncate(MOST_RIVALS);
        if !others.is_empty() {
            let paths = joined(others.iter().map(|other| &other.path), " or ");
            notes.push(format!("{} was graded, and not {paths}, which differs.", best.path));
        } else if best.path != file {
            notes.push(format!("{} was graded as {file}.", best.path));
        }
        others.retain(|other| !other.rank.is_untouched);
        best.rivals = others.into_iter().map(|other| other.path).collect();
        self.chosen.push(best);
        Ok(())
    }
}

/// The upload's files, with each archive replaced by what it holds. The rest go to `unread`.
fn unpacked(upload: &Upload, unread: &mut Vec<Unread>) -> Result<Vec<Entry>> {
    let mut entries = upload.entries.clone();
    for _ in 0..DEEPEST_ARCHIVE {
        let archives: Vec<Entry> = entries.iter().filter(|entry| entry.is_archive()).cloned().collect();
        if archives.len() > MOST_ARCHIVES {
            break;
        }
        entries.retain(|entry| !entry.is_archive());
        for archive in &archives {
            let inside = match archive.unzipped() {
                Ok(inside) => inside,
                Err(Error::Usage(why)) => {
                    unread.push(Unread { path: archive.path.clone(), why });
                    continue;
                }
                Err(fault) => return Err(fault),
            };
            let is_alone = archives.len() == 1 && !entries.iter().any(|entry| entry.path.ends_with(".rs"));
            let clashes = inside.iter().any(|inner| entries.iter().any(|entry| entry.path == inner.path));
            let prefix = if is_alone && !clashes { String::new() } else { format!("{}/", archive.path) };
            entries.extend(inside.iter().map(|inner| inner.renamed(&format!("{prefix}{}", inner.path))));
        }
    }
    for entry in &entries {
        let path = entry.path.clone();
        if entry.is_archive() {
            let why = format!("{path} is one of too many archives; keep only the one to grade");
            unread.push(Unread { path, why });
        } else if OTHER_ARCHIVES.iter().any(|end| path.to_lowercase().ends_with(end)) {
            let why = format!("{path} is a kind of archive that can't be read; use zip or tar.gz");
            unread.push(Unread { path, why });
        }
    }
    Ok(entries)
}

/// Chooses a file of the upload for each of the kata's files that is there.
pub fn sources(upload: &Upload, kata: &Kata, notes: &mut Vec<String>) -> Result<Chosen> {
    let mut unread = Vec::new();
    let entries = unpacked(upload, &mut unread)?;
    let mut search = Search { kata, upload, entries: &entries, chosen: Vec::new(), used: Vec::new(), unread };
    for file in &kata.student_files {
        search.choose(file, notes)?;
    }
    let mut sources = search.chosen;
    for Unread { path, why } in search.unread.into_iter().take(MOST_RIVALS) {
        let Some(first) = sources.first_mut() else { return Err(Error::Usage(why)) };
        notes.push(format!("{why}."));
        first.rivals.push(path);
    }
    Ok(Chosen { sources, entries })
}

/// How well the chosen files fit the kata. `None` if they say nothing for it.
fn fit_of(chosen: &Chosen, kata: &Kata) -> Option<Fit> {
    if chosen.sources.iter().any(|source| defines(Needed::One, &source.decoded.text, kata, &source.file)) {
        return Some(Fit::ExactName);
    }
    // A name alone counts for less than the kata's functions, even if it is exact.
    let first_file = chosen.sources.iter().find(|source| source.file == kata.student_files[0])?;
    Some(first_file.rank.fit.max(Fit::AlteredName))
}

/// Finds the one kata that the upload holds work for. Fails if there is none, or more than one.
pub fn infer<'a>(upload: &Upload, katas: &'a [Kata]) -> Result<&'a Kata> {
    let mut first_error = None;
    let mut katas_by_fit = BTreeMap::<Fit, Vec<&Kata>>::new();
    for kata in katas {
        match sources(upload, kata, &mut Vec::new()) {
            Ok(chosen) => {
                if let Some(fit) = fit_of(&chosen, kata) {
                    katas_by_fit.entry(fit).or_default().push(kata);
                }
            }
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    let label = &upload.label;
    if let Some((_, best)) = katas_by_fit.pop_first() {
        if let [kata] = best[..] {
            return Ok(kata);
        }
        let ids = joined(best.iter().map(|kata| &kata.id), " and ");
        return Err(Error::Usage(format!("{label} holds work for {ids}; choose one with --kata")));
    }
    if let Some(error) = first_error {
        return Err(error);
    }
    let files = joined(katas.iter().map(|kata| &kata.student_files[0]), ", ");
    Err(Error::Usage(format!(
        "{label} holds no submission; give a folder, zip or file with one of {files}, or run `kata init`"
    )))
}
