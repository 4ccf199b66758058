//! Makes one class of several downloads, such as one for each section.
//!
//! An id that is in two of them is one row only if both have the same work. Otherwise it may be one student with
//! two versions, or two students, so each hand-in keeps a row of its own, and is in doubt.

use super::handin::Handin;
use super::one_download::{Download, Reader, with_distinct_ids};
use crate::class::people::concern::Doubt;
use crate::class::people::person::{Ignored, Person};
use crate::course::Kata;
use crate::error::{AtPath, Error, Result};
use crate::text::digest;
use std::collections::BTreeMap;
use std::path::PathBuf;
use unicode_normalization::UnicodeNormalization;

/// A hand-in, and the download that it is in.
struct Found<'a> {
    handin: Handin,
    download: &'a str,
}

/// What says whose a hand-in is.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    Canvas(String),
    Id(String),
}

impl Owner {
    fn of(person: &Person) -> Owner {
        match &person.canvas {
            Some(number) => Owner::Canvas(number.clone()),
            None => Owner::Id(person.id.to_lowercase().nfc().collect()),
        }
    }
}

pub(crate) fn open(paths: &[PathBuf], reader: Reader) -> Result<Download> {
    if let [path] = paths {
        return Download::open(path, reader);
    }
    let names = short_names(paths)?;
    let mut ignored = Vec::new();
    let mut by_owner = BTreeMap::<Owner, Vec<Found>>::new();
    for (path, name) in paths.iter().zip(&names) {
        let download = Download::open(path, reader)?;
        for Ignored { entry, reason } in download.ignored {
            ignored.push(Ignored::new(&format!("{name}/{entry}"), reason));
        }
        for handin in download.handins {
            by_owner.entry(Owner::of(&handin.person)).or_default().push(Found { handin, download: name });
        }
    }
    let mut handins = Vec::new();
    for mut copies in by_owner.into_values() {
        // So that the order of the arguments changes no id.
        copies.sort_by_key(|copy| copy.download);
        handins.extend(told_apart(without_repeats(copies, reader.kata, &mut ignored)));
    }
    Ok(Download { handins: with_distinct_ids(handins), ignored })
}

/// A name for each download that no other has. It is part of some ids, so it does not depend on their order.
fn short_names(paths: &[PathBuf]) -> Result<Vec<String>> {
    let mut whole_paths = Vec::new();
    for path in paths {
        let whole = dunce::canonicalize(path).reading(path)?;
        if whole_paths.iter().any(|other: &PathBuf| whole.starts_with(other) || other.starts_with(&whole)) {
            return Err(Error::Usage(format!(
                "{} is given twice, or one download is inside another; give each download once",
                path.display()
            )));
        }
        whole_paths.push(whole);
    }
    let file_name = |path: &PathBuf| Person::new(&path.file_name().unwrap_or_default().to_string_lossy()).id;
    let mut names = Vec::new();
    for path in &whole_paths {
        let name = file_name(path);
        if whole_paths.iter().filter(|other| file_name(other).to_lowercase() == name.to_lowercase()).count()
            == 1
        {
            names.push(name);
        } else {
            names.push(format!("{name}-{}", &digest([path.display().to_string()])[..4]));
        }
    }
    Ok(names)
}

/// Keeps one of each set of identical hand-ins, and lists the others as ignored.
fn without_repeats<'a>(copies: Vec<Found<'a>>, kata: &Kata, ignored: &mut Vec<Ignored>) -> Vec<Found<'a>> {
    let mut kept: Vec<Found> = Vec::new();
    for copy in copies {
        if kept.iter().any(|other| are_identical(&other.handin, &copy.handin, kata)) {
            let entry = format!("{}/{}", copy.download, copy.handin.person.id);
            ignored.push(Ignored::new(
                &entry,
                "another download has the same work under this id, so it counts once",
            ));
        } else {
            kept.push(copy);
        }
    }
    kept
}

/// Whether nothing tells the two apart: not who handed them in, nor when, nor the files.
fn are_identical(one: &Handin, other: &Handin, kata: &Kata) -> bool {
    let (first, second) = (&one.person, &other.person);
    let is_same_person = first.name == second.name && first.keys == second.keys;
    let is_same_time = first.submitted == second.submitted && first.is_marked_late == second.is_marked_late;
    if !is_same_person || !is_same_time || first.concerns != second.concerns {
        return false;
    }
    let (Ok(work), Ok(other_work)) = (one.read(kata), other.read(kata)) else { return false };
    work.hash == other_work.hash && work.doubts == other_work.doubts
}

/// Adds the download's name to the id of each of one owner's hand-ins, if there are several.
fn told_apart(copies: Vec<Found>) -> Vec<Handin> {
    if copies.len() == 1 {
        return copies.into_iter().map(|copy| copy.handin).collect();
    }
    let downloads: Vec<String> = copies.iter().map(|copy| copy.download.to_owned()).collect();
    let mut handins = Vec::new();
    for Found { mut handin, download } in copies {
        let id = handin.person.id.clone();
        handin.person.id = format!("{id}~{download}");
        if handin.label == id {
            handin.label = handin.person.id.clone();
        }
        handin.person.doubt(Doubt::InSeveralDownloads { downloads: downloads.clone(), id: id.clone() });
        // A roster's row for this id then fits them all, and is not taken for one who handed in nothing.
        handin.person.keys.push(id);
        handins.push(handin);
    }
    handins
}
