//! A student may hand in all of our own handout. Its other katas are never the work on this one.

use super::upload::{Entry, is_in_litter};
use crate::course::{Kata, MANIFEST};

/// Where a handout has a folder for each of its katas.
const CHECKS: &str = ".kata/course/checks/";

/// Whether the path is that of a handout's `kata.toml`, or of a folder on the way to one.
pub(super) fn leads_to_a_kata(path: &str) -> bool {
    let Some(start) = path.find(".kata") else { return false };
    let (top, own) = path.split_at(start);
    let is_on_the_way = match own.strip_prefix(CHECKS) {
        Some(inside) => inside.split_once('/').is_none_or(|(_, file)| file == MANIFEST),
        None => CHECKS.starts_with(&format!("{own}/")),
    };
    is_on_the_way && !is_in_litter(top)
}

/// The folder in which students work on the kata that this file is the `kata.toml` of.
fn folder_of_kata(entry: &Entry) -> Option<String> {
    let (top, inside) = entry.path.split_once(CHECKS)?;
    Some(format!("{top}{}", inside.strip_suffix(MANIFEST)?))
}

pub(super) fn without_other_katas(mut entries: Vec<Entry>, kata: &Kata) -> Vec<Entry> {
    let folders: Vec<String> = entries.iter().filter_map(folder_of_kata).collect();
    let own_end = format!("/{}/", kata.id);
    let (own, others): (Vec<String>, Vec<String>) =
        folders.into_iter().partition(|folder| format!("/{folder}").ends_with(&own_end));
    let is_of_other_kata =
        |entry: &Entry| !own.is_empty() && others.iter().any(|it| entry.path.starts_with(it));
    entries.retain(|entry| !is_in_litter(&entry.path) && !is_of_other_kata(entry));
    entries
}
