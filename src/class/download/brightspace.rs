//! Who handed in what in Brightspace's download: `user-assignment - Full Name - Mar 2, 2026 840 PM` for each attempt.
//!
//! That is a folder, or the start of the name of each file.

use super::attempts::{self, Attempt, AttemptFile};
use super::handin::Handin;
use super::items::Item;
use super::platforms::is_number;
use crate::class::people::person::{Ignored, Person};
use crate::class::sheet::moment::Moment;
use crate::course::Kata;
use jiff::civil::DateTime;
use std::collections::BTreeMap;

const SEPARATOR: &str = " - ";

/// What the name of a file or a folder in Brightspace's download says.
struct Name {
    user: String,
    full_name: String,
    time: String,
    /// Empty for a folder.
    file: String,
}

fn parse(name: &str) -> Option<Name> {
    let pieces: Vec<&str> = name.split(SEPARATOR).collect();
    let (user, assignment) = pieces[0].split_once('-')?;
    let has_year = |piece: &str| {
        piece.split(|c: char| !c.is_ascii_digit()).any(|it| it.len() == 4 && it.starts_with("20"))
    };
    let at = (2..pieces.len()).find(|at| has_year(pieces[*at]))?;
    (is_number(user) && is_number(assignment)).then(|| Name {
        user: user.to_owned(),
        full_name: pieces[1..at].join(SEPARATOR),
        time: pieces[at].to_owned(),
        file: pieces[at + 1..].join(SEPARATOR),
    })
}

pub(super) fn fits(name: &str) -> bool {
    parse(name).is_some()
}

/// The time of day has no colon.
fn time_of(text: &str) -> Option<DateTime> {
    let clock_end = text.rfind(|c: char| c.is_ascii_digit())? + 1;
    let (hour, minute) = text.split_at_checked(clock_end.checked_sub(2)?)?;
    Moment::parse(&format!("{hour}:{minute}")).ok()?.local_time()
}

/// Takes the items that Brightspace has named out of `items`.
pub(super) fn take_handins(items: &mut Vec<Item>, kata: &Kata, ignored: &mut Vec<Ignored>) -> Vec<Handin> {
    let mut students = BTreeMap::<String, (Person, BTreeMap<String, Attempt>)>::new();
    for item in std::mem::take(items) {
        let Some(Name { user, full_name, time, file }) = parse(&item.name) else {
            items.push(item);
            continue;
        };
        let id = format!("{full_name}_{user}");
        let person = Person { name: full_name, ..Person::new(&id) };
        let (_, by_time) = students.entry(user).or_insert((person, BTreeMap::new()));
        let attempt =
            by_time.entry(time.clone()).or_insert(Attempt { time: time_of(&time), files: Vec::new() });
        attempt.files.push(AttemptFile { item: item.renamed(&file), name_in_download: item.name });
    }
    let handin = |(person, by_time): (Person, BTreeMap<String, Attempt>)| {
        attempts::last(person, by_time.into_values().collect(), kata, ignored)
    };
    students.into_values().map(handin).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_has_no_colon() {
        for (text, time) in [
            ("Mar 2, 2026 840 PM", "2026-03-02T20:40:00"),
            ("Mar 12, 2026 1205 AM", "2026-03-12T00:05:00"),
            ("2 March 2026 2040", "2026-03-02T20:40:00"),
        ] {
            assert_eq!(time_of(text).unwrap().to_string(), time);
        }
        assert_eq!(time_of("2 maart 2026 2040"), None);
    }
}
