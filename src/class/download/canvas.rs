//! Who handed in what in Canvas's download: `name[_LATE]_userid_attachmentid_filename`.
//!
//! A name may end in a number, and a file's name may start with one, so `a_101_47_9_b.rs` has two readings. The other
//! files often tell which is right. If they do not, the student has no Canvas id until the roster gives one.

use super::handin::Handin;
use super::items::Item;
use super::platforms::is_number;
use crate::class::people::person::Person;
use std::collections::{BTreeMap, BTreeSet};

/// A number this short is more likely a group's, as in `group_2`, than a user's id.
const LONGEST_GROUP_NUMBER: usize = 2;

/// One way to take a file's name apart.
#[derive(Clone)]
struct Reading {
    name: String,
    is_late: bool,
    user: String,
    file: String,
}

impl Reading {
    /// The reading with `words[at]` as the user's id.
    fn at(words: &[&str], at: usize) -> Option<Reading> {
        let user = *words.get(at)?;
        if !is_number(user) && words[at - 1] != "anon" {
            return None;
        }
        let file = match &words[at + 1..] {
            [file @ ("text.html" | "link.html")] => file.to_string(),
            [attachment, file @ ..] if is_number(attachment) && !file.is_empty() => file.join("_"),
            _ => return None,
        };
        let mut name = words[..at].to_vec();
        if at > 1 {
            name.retain(|word| !word.eq_ignore_ascii_case("late"));
        }
        Some(Reading { is_late: name.len() < at, name: name.join("_"), user: user.to_owned(), file })
    }

    fn id(&self) -> String {
        format!("{}_{}", self.name, self.user)
    }

    fn person(&self) -> Person {
        let has_id = is_number(&self.user) && self.name != "anon";
        Person {
            canvas: if has_id { Some(self.user.clone()) } else { None },
            is_marked_late: Some(self.is_late),
            name: self.name.clone(),
            ..Person::new(&self.id())
        }
    }
}

/// The one or two ways to take a file's name apart.
struct Readings {
    first: Reading,
    /// The reading with the first number as the end of the name.
    second: Option<Reading>,
}

fn readings(file: &str) -> Option<Readings> {
    let words: Vec<&str> = file.split('_').collect();
    let at = (1..words.len()).find(|at| Reading::at(&words, *at).is_some())?;
    let first = Reading::at(&words, at)?;
    // `LATE` and `anon` stand right before the id.
    let is_certain = first.is_late || first.name == "anon";
    let second = if is_certain { None } else { Reading::at(&words, at + 1) };
    Some(Readings { first, second })
}

pub(crate) fn fits(name: &str) -> bool {
    readings(name).is_some()
}

/// A file that Canvas has named.
struct CanvasFile {
    item: Item,
    readings: Readings,
}

/// The hand-in of one student's files.
/// `has_short_ids` says whether some user of this site is known to have an id as short as a group's number.
fn handin(files: &[CanvasFile], has_short_ids: bool) -> Handin {
    let first = &files[0].readings.first;
    let seconds: Option<Vec<&Reading>> = files.iter().map(|file| file.readings.second.as_ref()).collect();
    let Some(seconds) = seconds else {
        let items = files.iter().map(|file| file.item.renamed(&file.readings.first.file));
        return Handin::new(first.person(), items.collect());
    };
    let mut person = seconds[0].person();
    let is_group_number = first.user.len() <= LONGEST_GROUP_NUMBER && !has_short_ids;
    // An attachment's id is never repeated, so a number that two files share is the user's.
    if files.len() == 1 && !is_group_number {
        person.canvas = None;
        person.keys = vec![first.user.clone(), seconds[0].user.clone(), first.id()];
    }
    let items = files.iter().zip(seconds).map(|(file, second)| file.item.renamed(&second.file));
    Handin::new(person, items.collect())
}

/// Takes the items that Canvas has named out of `items`, if the download is Canvas's.
pub(crate) fn take_handins(items: &mut Vec<Item>) -> Vec<Handin> {
    let mut students = BTreeMap::<String, Vec<CanvasFile>>::new();
    let mut others = Vec::new();
    let all_readings = items.iter().filter_map(|item| readings(&item.name));
    let certain_ids: BTreeSet<String> = all_readings
        .filter(|readings| readings.second.is_none())
        .map(|readings| readings.first.id())
        .collect();
    for item in items.iter() {
        match readings(&item.name) {
            Some(readings) if !item.is_folder() => {
                // Namesakes whose name ends in a number differ only in the second reading.
                let owner = match &readings.second {
                    Some(second) if !certain_ids.contains(&readings.first.id()) => second.id(),
                    _ => readings.first.id(),
                };
                students.entry(owner).or_default().push(CanvasFile { item: item.clone(), readings });
            }
            _ => others.push(item.clone()),
        }
    }
    let has_short_ids = students.values().flatten().any(|CanvasFile { readings, .. }| {
        readings.second.is_none() && readings.first.user.len() <= LONGEST_GROUP_NUMBER
    });
    let handins: Vec<Handin> = students.values().map(|files| handin(files, has_short_ids)).collect();
    // In names such as `one_2026_03_work.zip`, the numbers are everyone's.
    let mut numbers = BTreeSet::new();
    let has_own_numbers = handins.iter().all(|Handin { person, .. }| {
        person.name == "anon" || numbers.insert((&person.canvas, person.keys.get(..2)))
    });
    let other_works = others.iter().filter(|item| item.may_hold_code()).count();
    if !has_own_numbers || items.len() - others.len() <= other_works {
        return Vec::new();
    }
    *items = others;
    handins
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::class::download::items::Content;

    fn students(names: &[&str]) -> Vec<String> {
        let item = |name: &&str| Item { name: name.to_string(), content: Content::Link };
        let shown = |Handin { person, items, .. }: Handin| {
            let late = if person.is_marked_late == Some(true) { " late" } else { "" };
            format!("{} {} {}{late}", person.id, person.canvas.as_deref().unwrap_or("?"), items[0].name)
        };
        take_handins(&mut names.iter().map(item).collect()).into_iter().map(shown).collect()
    }

    #[test]
    fn canvas_names_come_apart() {
        for (file, student) in [
            ("onestudent_LATE_4711_90210_lib-2.rs", "onestudent_4711 4711 lib-2.rs late"),
            ("två_student_12_34_my_1_2_game.rs", "två_student_12 12 my_1_2_game.rs"),
            ("group_2_18_109_a.rs", "group_2_18 18 a.rs"),
            ("late_12_34_a.rs", "late_12 12 a.rs"),
            ("LATE_anon_x7Kp_34_a.rs", "anon_x7Kp ? a.rs late"),
            ("onestudent_4711_text.html", "onestudent_4711 4711 text.html"),
            ("room_101_LATE_4711_901_a.rs", "room_101_4711 4711 a.rs late"),
        ] {
            assert_eq!(students(&[file]), [student]);
        }
        assert!(!fits("student_01.rs"));
    }

    #[test]
    fn of_three_numbers_the_id_is_told_by_other_files_or_not_at_all() {
        assert_eq!(students(&["room_101_4711_901_a.rs"]), ["room_101_4711 ? a.rs"]);
        assert_eq!(
            students(&["room_101_4711_901_a.rs", "room_101_4711_902_b.rs"]),
            ["room_101_4711 4711 a.rs"]
        );
        assert_eq!(students(&["one_4711_901_123_a.rs", "one_4711_902_b.rs"]), ["one_4711 4711 123_a.rs"]);
    }
}
