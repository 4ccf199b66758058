//! Finds the rows of several results folders that are one student's.
//!
//! A name alone never joins two rows. Nor does Moodle's number, which is another in each assignment.

use super::results::{Results, TermEntry};
use crate::class::people::person::{name_keys, plain_key};
use std::collections::{BTreeMap, BTreeSet};
use unicode_normalization::UnicodeNormalization;

/// One student, with their row in each folder that has one, by the folder's place.
#[derive(Default)]
pub(super) struct Student<'a> {
    pub(super) entries: BTreeMap<usize, &'a TermEntry>,
}

/// Something that two rows of one student may share. The surest kinds come first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    Canvas(String),
    Address(String),
    IdAndName {
        id: String,
        name: String,
    },
    Id(String),
    /// An id, a login or a student number.
    Key(String),
}

/// The text without its letter case. Leading zeros stay, since `7` and `007` may be two students.
fn folded(text: &str) -> String {
    text.to_lowercase().nfc().collect()
}

fn addresses(entry: &TermEntry) -> BTreeSet<String> {
    let keys = entry.student.keys.iter().chain([&entry.id]);
    keys.filter(|key| key.contains('@')).map(|key| folded(key)).collect()
}

fn signs(entry: &TermEntry) -> Vec<Sign> {
    let id = folded(&entry.id);
    let mut signs = Vec::from_iter(entry.student.canvas.clone().map(Sign::Canvas));
    // In `alex~2`, the number says only that another `alex` came first in that run.
    let is_numbered = id.rsplit_once('~').is_some_and(|(_, end)| end.len() < 4 && end.parse::<u8>().is_ok());
    if !is_numbered {
        signs.push(Sign::IdAndName { id: id.clone(), name: plain_key(&entry.student.name) });
        signs.push(Sign::Id(id.clone()));
    }
    // A team has the keys of all its members, and is none of them.
    if entry.student.is_team {
        return signs;
    }
    signs.extend(addresses(entry).into_iter().map(Sign::Address));
    let mut keys: BTreeSet<String> = entry.student.keys.iter().map(|key| folded(key)).collect();
    if !is_numbered && entry.student.canvas.as_ref() != Some(&entry.id) {
        keys.insert(id);
    }
    signs.extend(keys.into_iter().map(Sign::Key));
    signs
}

/// Whether both have something of a kind, and nothing of it in common.
fn disagree(one: &BTreeSet<String>, other: &BTreeSet<String>) -> bool {
    !one.is_empty() && !other.is_empty() && one.is_disjoint(other)
}

impl Student<'_> {
    fn collect<T: IntoIterator<Item = String>>(&self, of: impl Fn(&TermEntry) -> T) -> BTreeSet<String> {
        self.entries.values().flat_map(|entry| of(entry)).collect()
    }

    pub(super) fn canvas_ids(&self) -> BTreeSet<String> {
        self.collect(|entry| entry.student.canvas.clone())
    }

    fn names(&self) -> BTreeSet<String> {
        self.collect(|entry| name_keys(&entry.student.name))
    }

    /// Whether the two are not known to be different people: no folder has both, and Canvas has one number for them.
    pub(super) fn could_be(&self, other: &Student) -> bool {
        let shares_a_folder = self.entries.keys().any(|folder| other.entries.contains_key(folder));
        !shares_a_folder && !disagree(&self.canvas_ids(), &other.canvas_ids())
    }

    /// Their ids, keys and names, loosely spelled. To share one is a reason to ask, and never to join.
    pub(super) fn likenesses(&self) -> BTreeSet<String> {
        self.collect(|entry| {
            let id = entry.id.split('~').next().unwrap_or_default();
            let mut all = name_keys(&entry.student.name);
            all.extend(name_keys(id));
            // A clone's name ends in a login, and perhaps a number.
            if entry.student.name.is_empty() {
                all.extend(id.rsplit('-').find(|word| word.parse::<u64>().is_err()).map(plain_key));
            }
            all.extend(entry.student.keys.iter().chain(&entry.student.canvas).map(|key| plain_key(key)));
            all.extend(
                addresses(entry).iter().filter_map(|address| address.split('@').next().map(plain_key)),
            );
            all
        })
    }
}

/// Every student of the term. Each row of each folder is in exactly one of them.
pub(super) fn students(folders: &[Results]) -> Vec<Student<'_>> {
    let mut students = Vec::new();
    let mut holders = BTreeMap::<Sign, Vec<usize>>::new();
    for (folder, results) in folders.iter().enumerate() {
        for entry in &results.entries {
            for sign in signs(entry) {
                holders.entry(sign).or_default().push(students.len());
            }
            students.push(Student { entries: BTreeMap::from([(folder, entry)]) });
        }
    }
    // Each row starts as a student of its own. This says which student has it now.
    let mut owner: Vec<usize> = (0..students.len()).collect();
    let mut rows_of: Vec<Vec<usize>> = owner.iter().map(|row| vec![*row]).collect();
    for (sign, rows) in &holders {
        let mut sharing = Vec::from_iter(rows.iter().map(|row| owner[*row]).collect::<BTreeSet<usize>>());
        if sharing.len() < 2 || !are_all_one(&Vec::from_iter(sharing.iter().map(|at| &students[*at])), sign) {
            continue;
        }
        let first = sharing.remove(0);
        for other in &sharing {
            let entries = std::mem::take(&mut students[*other].entries);
            students[first].entries.extend(entries);
            for row in std::mem::take(&mut rows_of[*other]) {
                owner[row] = first;
                rows_of[first].push(row);
            }
        }
    }
    students.retain(|student| !student.entries.is_empty());
    students
}

/// Whether the sign that they share is enough to make them one.
///
/// A sign that two different people have says nothing of who a third is, so it must fit every pair.
fn are_all_one(sharing: &[&Student], sign: &Sign) -> bool {
    let mut folders = BTreeSet::new();
    let share_no_folder =
        sharing.iter().flat_map(|student| student.entries.keys()).all(|at| folders.insert(at));
    if !share_no_folder || any_two_disagree(sharing, |student| student.canvas_ids()) {
        return false;
    }
    if matches!(sign, Sign::Canvas(_) | Sign::Address(_)) {
        return true;
    }
    !any_two_disagree(sharing, |student| student.collect(addresses))
        && !any_two_disagree(sharing, |student| student.names())
}

/// One student's rows mostly say the same, so each different value is compared once.
fn any_two_disagree(students: &[&Student], value: impl Fn(&Student) -> BTreeSet<String>) -> bool {
    let values: BTreeSet<BTreeSet<String>> = students.iter().map(|student| value(student)).collect();
    values.iter().any(|one| values.iter().any(|other| disagree(one, other)))
}
