//! Decides which file of an upload is which file of a kata: by its name, or else by what it defines.

use super::encoding::{Decoded, decode};
use super::{Entry, LARGEST_SOURCE, Upload};
use crate::course::{GIVEN, Kata};
use crate::error::{Error, Result};
use crate::text::joined;

/// How many files are opened to see what they define, and how many inner archives.
const MOST_INSPECTED: usize = 100;
const MOST_UNZIPPED: usize = 2;

#[derive(Clone)]
pub struct Found {
    pub path: String,
    pub decoded: Decoded,
    /// Other files that could have been meant, and that differ.
    pub rivals: Vec<String>,
    fit: Fit,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    ExactName,
    AlteredName,
    Contents,
}

pub struct Chosen {
    /// By the kata's name for each.
    pub sources: Vec<(String, Found)>,
    /// The upload's files, and those of the archives in it that were opened.
    pub entries: Vec<Entry>,
}

/// A name without what browsers, editors and course platforms add: `Game (1).rs.txt` is `game.rs`.
fn plain_name(name: &str, extension: &str) -> Option<String> {
    let name = name.to_lowercase();
    let mut stem = name.trim().trim_end_matches(".txt");
    let has_extension = stem.contains(extension) || (extension == ".rs" && stem.len() < name.len());
    loop {
        let shorter = stem.trim_end_matches(extension).trim_end_matches("copy");
        let shorter = shorter.trim_end_matches(|c: char| c.is_ascii_digit() || " ()-_.".contains(c));
        if shorter == stem {
            return has_extension.then(|| stem.trim_start_matches("copy of ").to_owned());
        }
        stem = shorter;
    }
}

fn fit_by_name(entry: &Entry, file: &str) -> Option<Fit> {
    let extension = &file[file.rfind('.').unwrap_or(file.len())..];
    match entry.name() {
        name if name == file => Some(Fit::ExactName),
        name => (plain_name(name, extension)? == plain_name(file, extension)?).then_some(Fit::AlteredName),
    }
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

/// Whether the text defines most of the file's functions. `main` alone tells nothing.
fn defines_most(text: &str, kata: &Kata, file: &str, is_only_file: bool) -> bool {
    let words: Vec<&str> =
        text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
    let own: Vec<&str> = kata
        .graded()
        .filter(|function| function.file == file)
        .map(|function| function.name.as_str())
        .collect();
    let defined = own.iter().filter(|name| words.windows(2).any(|pair| pair == ["fn", name]));
    let (mains, others): (Vec<&&str>, Vec<&&str>) = defined.partition(|name| **name == "main");
    let calls_in =
        kata.graded().any(|function| function.name != "main" && words.contains(&function.name.as_str()));
    match own[..] {
        ["main"] => !mains.is_empty() && (calls_in || kata.graded().count() == 1),
        _ => !others.is_empty() && (is_only_file || 2 * (mains.len() + others.len()) >= own.len()),
    }
}

fn candidates(entries: &[Entry], kata: &Kata, file: &str, taken: &[(String, Found)]) -> Result<Vec<Found>> {
    let free = || {
        entries
            .iter()
            .filter(|entry| entry.name() != GIVEN && taken.iter().all(|(_, found)| found.path != entry.path))
    };
    let mut found = Vec::new();
    for (entry, fit) in
        free().filter_map(|entry| Some((entry, fit_by_name(entry, file)?))).take(MOST_INSPECTED)
    {
        match text_of(entry) {
            Ok(decoded) => found.push(Found { path: entry.path.clone(), decoded, rivals: Vec::new(), fit }),
            Err(_) if fit == Fit::AlteredName && free().any(|other| other.name() == file) => {}
            Err(error) => return Err(error),
        }
    }
    let is_skeleton = |found: &Found| {
        kata.text("skeleton", file).is_some_and(|text| text.trim() == found.decoded.text.trim())
    };
    let is_work = |found: &Found| !is_skeleton(found) && !found.decoded.text.trim().is_empty();
    if found.is_empty() {
        for entry in free()
            .filter(|entry| entries.len() == 1 || plain_name(entry.name(), ".rs").is_some())
            .take(MOST_INSPECTED)
        {
            let decoded = match text_of(entry) {
                Err(error) if entries.len() == 1 && plain_name(entry.name(), ".rs").is_some() => {
                    return Err(error);
                }
                read => {
                    read.ok().filter(|decoded| defines_most(&decoded.text, kata, file, entries.len() == 1))
                }
            };
            found.extend(decoded.map(|decoded| Found {
                path: entry.path.clone(),
                decoded,
                rivals: Vec::new(),
                fit: Fit::Contents,
            }));
        }
    }
    // A browser's `(1)` beside the skeleton that it first saved is the work.
    let beside = taken.first().map(|(_, first)| folder_of(&first.path));
    let is_near = |found: &Found| beside.is_none_or(|folder| folder_of(&found.path) == folder);
    let top = found.iter().map(|found| depth(&found.path)).min();
    let rank = |found: &Found| {
        (
            !is_near(found),
            !(is_work(found) && (beside.is_some() || Some(depth(&found.path)) == top)),
            found.fit,
            depth(&found.path),
        )
    };
    found.sort_by_key(rank);
    if let [best, others @ ..] = &found[..]
        && let Some(rival) =
            others.iter().find(|other| rank(other) == rank(best) && other.decoded.text != best.decoded.text)
    {
        return Err(Error::Usage(format!(
            "{} and {} could both be {file}, and they differ; keep only the one to grade",
            best.path, rival.path
        )));
    }
    Ok(found)
}

fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn depth(path: &str) -> usize {
    path.matches('/').count()
}

fn among(entries: &[Entry], kata: &Kata, notes: &mut Vec<String>) -> Result<Vec<(String, Found)>> {
    let mut chosen = Vec::new();
    for file in &kata.student_files {
        let mut found = candidates(entries, kata, file, &chosen)?.into_iter();
        let Some(best) = found.next() else { continue };
        let others: Vec<String> = found
            .filter(|other| other.decoded.text != best.decoded.text)
            .map(|other| other.path)
            .take(3)
            .collect();
        match (best.path == *file, others.is_empty()) {
            (true, true) => {}
            (false, true) => notes.push(format!("{} was graded as {file}.", best.path)),
            (_, false) => notes.push(format!(
                "{} was graded, and not {}, which differs.",
                best.path,
                others.join(" or ")
            )),
        }
        chosen.push((file.clone(), Found { rivals: others, ..best }));
    }
    Ok(chosen)
}

/// An archive is opened only when there is no work beside it, as `kata pack` leaves one there.
pub fn sources(upload: &Upload, kata: &Kata, notes: &mut Vec<String>) -> Result<Chosen> {
    let mut entries = upload.entries.clone();
    let mut sources = among(&entries, kata, notes)?;
    for _ in 0..MOST_UNZIPPED {
        let (zips, plain): (Vec<Entry>, Vec<Entry>) = entries.iter().cloned().partition(Entry::is_zip);
        if !sources.is_empty() || zips.is_empty() {
            break;
        }
        if zips.len() > MOST_UNZIPPED {
            return Err(Error::Usage(format!(
                "{} holds {} zip archives; keep only the one to grade",
                upload.label,
                zips.len()
            )));
        }
        entries = plain;
        for zip in &zips {
            let prefix = if zips.len() == 1 { String::new() } else { format!("{}/", zip.path) };
            entries.extend(
                zip.unzipped()?.iter().map(|inner| inner.renamed(&format!("{prefix}{}", inner.path))),
            );
        }
        sources = among(&entries, kata, notes)?;
    }
    let is_short = sources.len() < kata.student_files.len();
    if let (Some((_, first)), Some(zip)) =
        (sources.first_mut(), entries.iter().find(|entry| is_short && entry.is_zip()))
    {
        notes.push(format!("{} was not opened, since there is work beside it.", zip.path));
        first.rivals.push(zip.path.clone());
    }
    Ok(Chosen { sources, entries })
}

/// The file by that name, or else the only one of its type.
pub fn document<'a>(entries: &'a [Entry], file: &str, notes: &mut Vec<String>) -> Option<&'a Entry> {
    let named =
        entries.iter().filter_map(|entry| Some((fit_by_name(entry, file)?, depth(&entry.path), entry)));
    let extension = &file[file.rfind('.').unwrap_or(0)..];
    let mut of_its_type = entries.iter().filter(|entry| {
        entry.path.to_lowercase().ends_with(extension) && !entry.name().starts_with("README")
    });
    let only = of_its_type.next().filter(|_| of_its_type.next().is_none());
    let found = named.min_by_key(|(fit, depth, _)| (*fit, *depth)).map(|(.., entry)| entry).or(only)?;
    if found.name() != file {
        notes.push(format!("{} was taken for {file}.", found.path));
    }
    Some(found)
}

/// The one kata that the upload holds work for.
pub fn infer<'a>(upload: &Upload, katas: &'a [Kata]) -> Result<&'a Kata> {
    let mut refusal = None;
    let mut fits: Vec<(Fit, &Kata)> = Vec::new();
    for kata in katas {
        let chosen = sources(upload, kata, &mut Vec::new()).map_err(|error| refusal.get_or_insert(error));
        let telling = chosen.into_iter().flat_map(|chosen| chosen.sources).filter_map(|(file, found)| {
            match file == kata.student_files[0] {
                _ if defines_most(&found.decoded.text, kata, &file, true) => Some(Fit::ExactName),
                true => Some(found.fit.max(Fit::AlteredName)),
                false => None,
            }
        });
        fits.extend(telling.min().map(|fit| (fit, kata)));
    }
    let best = fits.iter().map(|(fit, _)| *fit).min();
    fits.retain(|(fit, _)| Some(*fit) == best);
    let label = &upload.label;
    match &fits[..] {
        [(_, kata)] => Ok(kata),
        [] => Err(refusal.unwrap_or_else(|| {
            let files = joined(katas.iter().map(|kata| &kata.student_files[0]), ", ");
            Error::Usage(format!("{label} holds no submission; give a folder, zip or file with one of {files}, or run `kata init`"))
        })),
        _ => Err(Error::Usage(format!("{label} holds work for {}; choose one with --kata", joined(fits.iter().map(|(_, kata)| &kata.id), " and ")))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decorations_come_off_a_name() {
        for name in [
            "Lotto (1).rs",
            "lotto.rs.txt",
            "LOTTO.RS",
            "lotto-2.rs",
            "lotto - Copy (2).rs",
            "lotto.rs.rs",
            "lotto.txt",
            "lotto.rs (1).txt",
        ] {
            assert_eq!(plain_name(name, ".rs").as_deref(), Some("lotto"), "{name}");
        }
        for name in ["lotto", "lotto.zip", "lotto.rs.bak", "lotto_test.rs"] {
            assert_ne!(plain_name(name, ".rs").as_deref(), Some("lotto"), "{name}");
        }
    }
}
