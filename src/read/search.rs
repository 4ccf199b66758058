//! Searches an upload, with the archives in it, for one kata's work or for the kata that it is for.

use super::candidates::{Fit, MOST_RIVALS, Unread, Work};
use super::refusal::{ReadError, ReadResult};
use super::upload::{Entry, Upload};
use super::{handout, package, single_files};
use crate::course::Kata;
use crate::error::{Error, Result};
use crate::text::{joined, shortened};
use std::collections::BTreeMap;

/// How many archives side by side are opened, and how many inside each other.
const MOST_ARCHIVES: usize = 4;
const DEEPEST_ARCHIVE: usize = 2;

/// Finds the kata's code. Also gives the upload's files, with those of the archives in it that were opened.
pub(super) fn search(upload: &Upload, kata: &Kata) -> ReadResult<(Work, Vec<Entry>)> {
    let mut unread = Vec::new();
    let in_handout =
        Upload { entries: handout::without_other_katas(upload.entries.clone(), kata), ..upload.clone() };
    let entries = handout::without_other_katas(unpacked(&in_handout, &mut unread)?, kata);
    let mut work = if kata.package().is_some() {
        package::work(upload, &entries, kata, &mut unread)?
    } else {
        single_files::work(upload, &entries, kata, &mut unread)?
    };
    for Unread { path, why } in unread.into_iter().take(MOST_RIVALS) {
        let Some(first) = work.sources.first_mut() else { return Err(ReadError::Refused(why)) };
        work.notes.push(format!("{why}."));
        first.rivals.push(path);
    }
    Ok((work, entries))
}

/// The upload's files, with each archive replaced by what it holds. The rest go to `unread`.
fn unpacked(upload: &Upload, unread: &mut Vec<Unread>) -> ReadResult<Vec<Entry>> {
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
                Err(ReadError::Refused(why)) => {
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
    for Entry { path, .. } in entries.iter().filter(|entry| entry.is_archive()) {
        let why = format!("{path} is one of too many archives; keep only the one to grade");
        unread.push(Unread { path: path.clone(), why });
    }
    Ok(entries)
}

/// Whether the upload holds a package that has this kata's name.
pub(crate) fn is_named_after(upload: &Upload, kata: &Kata) -> bool {
    search(upload, kata).is_ok_and(|(work, _)| work.fit == Some(Fit::ExactName))
}

/// Finds the one kata that the upload holds work for. Fails if there is none, or more than one.
pub fn infer<'a>(upload: &Upload, katas: &'a [Kata]) -> Result<&'a Kata> {
    let mut first_error = None;
    let mut katas_by_fit = BTreeMap::<Fit, Vec<&Kata>>::new();
    for kata in katas {
        match search(upload, kata) {
            Ok((work, _)) => {
                if let Some(fit) = work.fit {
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
        let ids = shortened(&joined(best.iter().map(|kata| &kata.id), " or "), 100);
        return Err(Error::Usage(format!("{label} could be work for {ids}; choose one with --kata")));
    }
    if let Some(error) = first_error {
        return Err(error.into());
    }
    let mut files: Vec<&String> = Vec::new();
    for kata in katas {
        if !files.contains(&&kata.student_files[0]) {
            files.push(&kata.student_files[0]);
        }
    }
    Err(Error::Usage(format!(
        "{label} has no submission; give a folder, zip or file with one of {}, or run `kata init`",
        joined(files, ", ")
    )))
}
