//! Who handed in what in Blackboard's download: `title_username_attempt_time_filename`, and a receipt for each attempt.

use super::handin::Handin;
use super::items::{Content, Item};
use crate::class::people::concern::Doubt;
use crate::class::people::person::{Ignored, Person};
use crate::class::sheet::moment::Moment;
use crate::read::decode;
use std::collections::BTreeMap;

const TIME_FORMAT: &str = "%Y-%m-%d-%H-%M-%S";
const TIME_LENGTH: usize = "2026-03-02-09-15-07".len();
const LARGEST_RECEIPT: u64 = 1 << 20;

/// What the name of a file in Blackboard's download says.
struct Name<'a> {
    /// The title and the username. Both may have underscores, so the name alone does not part them.
    owner: &'a str,
    time: jiff::civil::DateTime,
    /// `None` for the receipt.
    file: Option<&'a str>,
}

fn parse(name: &str) -> Option<Name<'_>> {
    name.match_indices("_attempt_").find_map(|(at, word)| {
        let (time, rest) = name[at + word.len()..].split_at_checked(TIME_LENGTH)?;
        let time = jiff::civil::DateTime::strptime(TIME_FORMAT, time).ok()?;
        let file = if rest == ".txt" { None } else { Some(rest.strip_prefix('_')?) };
        Some(Name { owner: &name[..at], time, file })
    })
}

pub(crate) fn fits(name: &str) -> bool {
    parse(name).is_some()
}

/// All that one student handed in.
#[derive(Default)]
struct Attempts {
    files: BTreeMap<jiff::civil::DateTime, Vec<Item>>,
    /// Who they are, if a receipt says so.
    person: Option<Person>,
}

/// Reads the receipt's first line, `Name: Full Name (username)`, whose first word varies with the language.
fn person_in(receipt: &Item, owner: &str) -> Option<Person> {
    let Content::File(entry) = &receipt.content else { return None };
    let text = decode(&entry.bytes(LARGEST_RECEIPT).ok()?).text;
    let (_, who) = text.lines().next()?.split_once(':')?;
    let (name, username) = who.trim().strip_suffix(')')?.rsplit_once('(')?;
    if !owner.ends_with(&format!("_{username}")) {
        return None;
    }
    Some(Person { name: name.trim().to_owned(), keys: vec![username.to_owned()], ..Person::new(username) })
}

/// The title and its underscore: from a receipt, or else the words that all names start with.
fn title_of(students: &BTreeMap<String, Attempts>) -> &str {
    for (owner, attempts) in students {
        if let Some(title) = attempts.person.as_ref().and_then(|person| owner.strip_suffix(&person.keys[0])) {
            return title;
        }
    }
    let Some(first) = students.keys().next() else { return "" };
    let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    starts.find(|start| students.keys().all(|owner| owner.starts_with(start))).unwrap_or_default()
}

/// Takes the items that Blackboard has named out of `items`.
pub(crate) fn take_handins(items: &mut Vec<Item>, ignored: &mut Vec<Ignored>) -> Vec<Handin> {
    let mut students = BTreeMap::<String, Attempts>::new();
    for item in std::mem::take(items) {
        let Some(name) = parse(&item.name) else {
            items.push(item);
            continue;
        };
        let attempts = students.entry(name.owner.to_owned()).or_default();
        if name.file.is_some() {
            attempts.files.entry(name.time).or_default().push(item.clone());
        } else if attempts.person.is_none() {
            attempts.person = person_in(&item, name.owner);
        }
    }
    let title = title_of(&students).to_owned();
    let mut handins = Vec::new();
    for (owner, attempts) in students {
        let username = owner.strip_prefix(&title).unwrap_or(&owner);
        let unnamed = Person { keys: vec![username.to_owned()], ..Person::new(username) };
        handins.push(last_attempt(attempts.person.unwrap_or(unnamed), attempts.files, ignored));
    }
    handins
}

/// The item under the name that the student gave it.
fn as_handed_in(item: &Item) -> Item {
    item.renamed(parse(&item.name).and_then(|name| name.file).unwrap_or(&item.name))
}

/// The last attempt that has code is graded. It is in doubt if another attempt has a file that it lacks.
fn last_attempt(
    mut person: Person,
    mut attempts: BTreeMap<jiff::civil::DateTime, Vec<Item>>,
    ignored: &mut Vec<Ignored>,
) -> Handin {
    let best = attempts.iter().max_by_key(|(time, files)| (files.iter().any(Item::may_hold_code), **time));
    let Some(time) = best.map(|(time, _)| *time) else { return Handin::new(person, Vec::new()) };
    person.submitted = Moment::parse(&time.to_string()).ok();
    let graded: Vec<Item> = attempts.remove(&time).unwrap_or_default().iter().map(as_handed_in).collect();
    let mut lacking = Vec::new();
    for other in attempts.values().flatten() {
        ignored.push(Ignored::new(&other.name, "another attempt of this student was graded"));
        let name = as_handed_in(other).name;
        if graded.iter().all(|item| item.name != name) {
            lacking.push(other.name.clone());
        }
    }
    if !lacking.is_empty() {
        person.doubt(Doubt::OtherAttempts { files: lacking, graded: time.to_string() });
    }
    Handin::new(person, graded)
}
