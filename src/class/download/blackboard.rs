//! Who handed in what in Blackboard's download: `title_username_attempt_time_filename`, and a receipt for each attempt.

use super::attempts::{self, Attempt, AttemptFile};
use super::handin::Handin;
use super::items::Item;
use super::text_box;
use crate::class::people::person::{Ignored, Person};
use crate::course::Kata;
use crate::text::joined;
use jiff::civil::DateTime;
use std::collections::BTreeMap;

const TIME_FORMAT: &str = "%Y-%m-%d-%H-%M-%S";
const TIME_LENGTH: usize = "2026-03-02-09-15-07".len();

/// What the name of a file in Blackboard's download says.
struct Name<'a> {
    /// The title and the username. Both may have underscores, so the name alone does not part them.
    owner: &'a str,
    time: DateTime,
    /// `None` for the receipt.
    file: Option<&'a str>,
}

/// The word before the time is `attempt` in the site's language.
fn parse(name: &str) -> Option<Name<'_>> {
    name.match_indices('_').find_map(|(at, _)| {
        let (time, rest) = name[at + 1..].split_at_checked(TIME_LENGTH)?;
        let time = DateTime::strptime(TIME_FORMAT, time).ok()?;
        let file = if rest == ".txt" { None } else { Some(rest.strip_prefix('_')?) };
        let (owner, word) = name[..at].rsplit_once('_')?;
        let is_word = !word.is_empty() && !word.contains(|c: char| c.is_ascii_digit());
        (is_word && owner.contains('_')).then_some(Name { owner, time, file })
    })
}

pub(crate) fn fits(name: &str) -> bool {
    parse(name).is_some()
}

/// All that one student handed in.
#[derive(Default)]
struct Attempts {
    files: BTreeMap<DateTime, Vec<AttemptFile>>,
    /// Who they are, if a receipt says so.
    person: Option<Person>,
}

/// Reads the receipt's first line, `Name: Full Name (username)`, whose first word varies with the language.
fn person_in(text: &str, owner: &str) -> Option<Person> {
    let (_, who) = text.lines().next()?.split_once(':')?;
    let (name, username) = who.trim().strip_suffix(')')?.rsplit_once('(')?;
    if !owner.ends_with(&format!("_{username}")) {
        return None;
    }
    Some(Person { name: name.trim().to_owned(), ..Person::with_key(username) })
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

/// The blocks of a receipt that have code. Each block is under a line such as `Submission Field:`, in any language.
fn code_in(receipt: &str) -> Option<Item> {
    let is_heading = |line: &str| {
        line.strip_suffix(':')
            .is_some_and(|words| words.chars().all(|c| c.is_alphabetic() || " '’".contains(c)))
    };
    let lines: Vec<&str> = receipt.lines().collect();
    let blocks = lines.split(|line| is_heading(line.trim_end())).map(|block| block.join("\n"));
    text_box::with_code(&joined(blocks.filter(|block| text_box::has_code(block)), "\n"))
}

/// Takes the items that Blackboard has named out of `items`.
pub(super) fn take_handins(items: &mut Vec<Item>, kata: &Kata, ignored: &mut Vec<Ignored>) -> Vec<Handin> {
    let mut students = BTreeMap::<String, Attempts>::new();
    for item in std::mem::take(items) {
        let Some(name) = parse(&item.name) else {
            items.push(item);
            continue;
        };
        let attempts = students.entry(name.owner.to_owned()).or_default();
        let handed_in = match name.file {
            Some(file) => Some(item.renamed(file)),
            None => {
                let receipt = item.text().unwrap_or_default();
                attempts.person = attempts.person.take().or_else(|| person_in(&receipt, name.owner));
                code_in(&receipt)
            }
        };
        if let Some(own) = handed_in {
            let file = AttemptFile { name_in_download: item.name.clone(), item: own };
            attempts.files.entry(name.time).or_default().push(file);
        }
    }
    let title = title_of(&students).to_owned();
    let mut handins = Vec::new();
    for (owner, Attempts { files, person }) in students {
        let person = person.unwrap_or(Person::with_key(owner.strip_prefix(&title).unwrap_or(&owner)));
        let all = files.into_iter().map(|(time, files)| Attempt { time: Some(time), files }).collect();
        handins.push(attempts::last(person, all, kata, ignored));
    }
    handins
}
