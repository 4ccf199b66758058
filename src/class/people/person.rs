//! Who is in the class, and which of them a cell of a sheet means.

use super::canvas_gradebook::PointsPossible;
use super::concern::{Concern, Doubt};
use crate::class::sheet::moment::Moment;
use crate::class::sheet::{Line, Sheet};
use std::collections::{BTreeMap, BTreeSet};
use unicode_normalization::UnicodeNormalization;

const LONGEST_ID: usize = 100;

/// A student, or a team that handed in together.
#[derive(Clone, Default)]
pub struct Person {
    /// Their id, which is also the name of their folder, on any system.
    pub id: String,
    pub name: String,
    /// The id of their team's row, in a run that did not know its members.
    pub(crate) former_id: Option<String>,
    /// Student numbers, logins and addresses.
    pub keys: Vec<String>,
    pub canvas: Option<String>,
    pub moodle: Option<String>,
    pub submitted: Option<Moment>,
    /// The commit that gave `submitted`.
    pub(crate) commit: Option<DatedCommit>,
    /// Canvas says whether work is late, and not by how much.
    pub is_marked_late: Option<bool>,
    /// `None` without a roster.
    pub is_on_roster: Option<bool>,
    /// Whether Moodle says that they have an extension, in words that are not read further.
    pub has_extension: bool,
    /// Whether Canvas's gradebook has `EX` for them in this kata's column.
    pub is_excused_in_canvas: bool,
    /// The label of their hand-in, which a whole group may share.
    pub handin: Option<String>,
    /// Whether the hand-in stands for a whole team.
    pub is_team: bool,
    /// Whether it is their own row, with the work of a team whose other members are not known.
    pub(crate) has_unknown_teammates: bool,
    /// Who is in that team, by Moodle's worksheet.
    pub(crate) members: Vec<Person>,
    /// `None` unless the times in Moodle's worksheet were read for them.
    pub due_date: Option<DueDate>,
    /// From the roster. A team may have several.
    pub sections: BTreeSet<String>,
    pub concerns: Vec<Concern>,
}

#[derive(Clone)]
pub(crate) struct DatedCommit {
    pub id: String,
    pub time: jiff::Timestamp,
}

/// When Moodle's worksheet says that a student's work is due.
#[derive(Clone, PartialEq)]
pub enum DueDate {
    NotGiven,
    At(Moment),
}

impl Person {
    pub fn new(id: &str) -> Person {
        let safe = |c: char| if c.is_control() || "/\\:*?\"<>|".contains(c) { '_' } else { c };
        let safe: String = id.chars().map(safe).collect();
        Person {
            id: safe[..safe.floor_char_boundary(LONGEST_ID)].trim_matches(['.', ' ']).to_owned(),
            ..Person::default()
        }
    }

    pub(crate) fn doubt(&mut self, doubt: Doubt) {
        self.concerns.push(Concern::Doubt(doubt));
    }

    /// A student who is known by this login or number alone.
    pub(crate) fn with_key(key: &str) -> Person {
        Person { keys: vec![key.to_owned()], ..Person::new(key) }
    }

    pub(crate) fn section(&self) -> Option<String> {
        (!self.sections.is_empty()).then(|| crate::text::joined(&self.sections, " and "))
    }

    /// Whether Canvas named their file, in a way that gave candidates for the id and no id.
    pub(crate) fn fits_two_canvas_ids(&self) -> bool {
        self.canvas.is_none() && self.is_marked_late.is_some() && !self.keys.is_empty()
    }

    /// Numbers the id until it is not among `taken`, and adds it to those.
    ///
    /// Letter case does not count, since some file systems and most people ignore it.
    pub(crate) fn make_id_distinct(&mut self, taken: &mut BTreeSet<String>) {
        if self.id.is_empty() {
            self.id = "_".to_owned();
        }
        let base = self.id.clone();
        let mut number = 1;
        while taken.contains(&self.id.to_lowercase()) {
            number += 1;
            self.id = format!("{base}~{number}");
        }
        taken.insert(self.id.to_lowercase());
    }
}

/// The key without what a spreadsheet changes: letter case, spacing, leading zeros, and decimals on a whole number.
pub fn plain_key(text: &str) -> String {
    let lower_case = text.nfc().collect::<String>().to_lowercase();
    let text = crate::text::joined(lower_case.split_whitespace(), " ");
    let whole = match text.split_once(['.', ',']) {
        Some((whole, "0" | "00")) => whole,
        _ => &text,
    };
    match whole.parse::<u128>() {
        Ok(number) => number.to_string(),
        Err(_) => text,
    }
}

/// The keys of a name, by which "One, Student" and "Student One" agree with Canvas's "onestudent".
pub(crate) fn name_keys(name: &str) -> BTreeSet<String> {
    let name = plain_key(name);
    let mut words: Vec<&str> =
        name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let joined = words.concat();
    words.sort_unstable();
    [joined, words.concat()].into_iter().filter(|key| !key.is_empty()).collect()
}

/// The class.
#[derive(Default)]
pub struct People {
    pub all: Vec<Person>,
    taken_ids: BTreeSet<String>,
    by_key: BTreeMap<String, BTreeSet<usize>>,
    by_name: BTreeMap<String, BTreeSet<usize>>,

    /// The rows of the roster and the worksheet that name nobody.
    pub(crate) ignored: Vec<Ignored>,
    /// What to tell of how the roster and the worksheet were read.
    pub(crate) notes: Vec<String>,
    /// Empty unless the roster is Canvas's gradebook.
    pub(crate) points_possible: PointsPossible,
}

impl People {
    pub fn of(people: impl IntoIterator<Item = Person>) -> People {
        let mut all = People::default();
        for person in people {
            all.add(person);
        }
        all
    }

    /// Adds a person under an id that nobody else has, and returns their place.
    pub fn add(&mut self, mut person: Person) -> usize {
        person.make_id_distinct(&mut self.taken_ids);
        self.all.push(person);
        self.index(self.all.len() - 1);
        self.all.len() - 1
    }

    /// Makes a person findable by their keys and name. Call it when a person has gained keys or a name.
    pub(crate) fn index(&mut self, at: usize) {
        let person = &self.all[at];
        for key in person.keys.iter().chain([&person.id]).chain(&person.canvas) {
            self.by_key.entry(plain_key(key)).or_default().insert(at);
        }
        for key in name_keys(if person.name.is_empty() { &person.id } else { &person.name }) {
            self.by_name.entry(key).or_default().insert(at);
        }
    }

    /// The places of everyone whom the key could mean. An id that is spelled exactly means one.
    pub fn with_key(&self, key: &str) -> Vec<usize> {
        let Some(fitting) = self.by_key.get(&plain_key(key)) else { return Vec::new() };
        if let Some(&at) = fitting.iter().find(|at| self.all[**at].id == key) {
            return vec![at];
        }
        fitting.iter().copied().collect()
    }

    /// Everyone whose id a spreadsheet could have turned into this number.
    pub fn with_number(&self, cell: &str) -> Vec<&Person> {
        if cell.parse::<u128>().is_err() {
            return Vec::new();
        }
        let Some(fitting) = self.by_key.get(cell) else { return Vec::new() };
        fitting.iter().map(|at| &self.all[*at]).filter(|person| plain_key(&person.id) == cell).collect()
    }

    /// The places of everyone who has this name, in any order of its words.
    pub fn with_name(&self, name: &str) -> Vec<usize> {
        let fitting = name_keys(name).into_iter().filter_map(|key| self.by_name.get(&key)).flatten().copied();
        Vec::from_iter(fitting.collect::<BTreeSet<usize>>())
    }
}

/// An entry or a row that was left out, and why.
pub(crate) struct Ignored {
    pub(crate) entry: String,
    pub(crate) reason: &'static str,
}

impl Ignored {
    pub(crate) fn new(entry: &str, reason: &'static str) -> Ignored {
        Ignored { entry: entry.to_owned(), reason }
    }

    pub(crate) fn row(sheet: &Sheet, line: &Line, reason: &'static str) -> Ignored {
        let first_cell = line.cells.iter().map(|cell| cell.trim()).find(|cell| !cell.is_empty());
        let entry = format!("{}, line {} ({})", sheet.name, line.number, first_cell.unwrap_or_default());
        Ignored { entry, reason }
    }
}
