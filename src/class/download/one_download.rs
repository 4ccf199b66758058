//! Sorts a folder, or a course platform's download, into one hand-in for each student.

use super::classroom::{self, Classroom};
use super::handin::Handin;
use super::items::{self, Content, Item};
use super::platforms::{GRADESCOPE_INDEX, MoodleName, gradescope_submitters, moodle_name};
use super::{blackboard, brightspace, canvas, teams, text_box};
use crate::class::people::concern::{Doubt, Heading};
use crate::class::people::person::{Ignored, Person};
use crate::class::people::roster::Roster;
use crate::course::package::CARGO_TOML;
use crate::course::{GIVEN, Kata};
use crate::error::{Error, Result};
use crate::read::{Entry, is_litter};
use crate::text::digest;
use std::collections::BTreeMap;
use std::path::Path;

const SHEETS_AND_NOTES: [&str; 5] = [".csv", ".tsv", ".xlsx", ".ods", ".md"];
const TOOLS_FOLDERS: [&str; 3] = [".git", ".kata", "__MACOSX"];

/// All of a class's download: each entry is in a hand-in, or is listed as ignored.
pub(crate) struct Download {
    pub(crate) handins: Vec<Handin>,
    pub(crate) ignored: Vec<Ignored>,
}

/// What a download is read with.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub(crate) kata: &'a Kata,
    /// The results folder. It is left out, should it be inside the class's folder.
    pub(crate) out: &'a Path,
    pub(crate) roster: Option<&'a Roster>,
    /// Moodle's worksheet then says who is in each team, and not the roster.
    pub(crate) has_worksheet: bool,
}

impl Download {
    pub(crate) fn open(path: &Path, reader: Reader) -> Result<Download> {
        let Reader { kata, out, roster, .. } = reader;
        let shown = path.display();
        let out = dunce::canonicalize(out).ok();
        let top = Level::of(items::at(path, out.as_deref())?, kata);
        let Level { items, mut ignored, beside } = top.unwrapped(kata, out.as_deref())?;
        let code: Vec<&Item> = items.iter().filter(|item| item.may_hold_code()).collect();
        let is_katas_file = |item: &&Item| kata.has_student_file_named(&item.name) || item.name == GIVEN;
        let has = |name: &str| items.iter().any(|item| item.name == name);
        let is_one_package =
            has(kata.code_folder.trim_end_matches('/')) && (has(CARGO_TOML) || code.len() == 1);
        if is_one_package || (!code.is_empty() && code.iter().all(is_katas_file)) {
            return Err(Error::Usage(format!(
                "{shown} is one submission, not a class; grade it with `kata check`"
            )));
        }
        let handins = match items.iter().find(|item| item.name == GRADESCOPE_INDEX) {
            Some(Item { content: Content::File(index), .. }) => from_gradescope(index, &items, &mut ignored)?,
            _ => by_names(items, &Classroom::new(&beside, roster), reader, &mut ignored),
        };
        if handins.is_empty() {
            return Err(Error::Usage(format!(
                "{shown} is empty; give a folder with one entry for each student"
            )));
        }
        Ok(Download { handins: with_distinct_ids(handins), ignored })
    }
}

/// The entries of one folder of the download.
struct Level {
    items: Vec<Item>,
    ignored: Vec<Ignored>,
    /// Those that are no student's work.
    beside: Vec<Item>,
}

impl Level {
    fn of(all: Vec<Item>, kata: &Kata) -> Level {
        let mut level = Level { items: Vec::new(), ignored: Vec::new(), beside: Vec::new() };
        for item in all {
            match reason_to_ignore(&item, kata) {
                Some(reason) => {
                    level.ignored.push(Ignored::new(&item.name, reason));
                    level.beside.push(item);
                }
                None => level.items.push(item),
            }
        }
        level
    }

    /// Goes into a folder or an archive that only wraps the class, as zipping or unzipping adds.
    fn unwrapped(mut self, kata: &Kata, out: Option<&Path>) -> Result<Level> {
        let [wrapper] = &self.items[..] else { return Ok(self) };
        if moodle_name(&wrapper.name).is_some() || brightspace::fits(&wrapper.name) {
            return Ok(self);
        }
        let is_of_one_student = |item: &Item| {
            kata.has_student_file_named(&item.name.to_lowercase())
                || item.name == "src"
                || item.name == kata.id
        };
        let mut inside = Level::of(wrapper.children(out)?, kata);
        if let [only] = &inside.items[..]
            && only.is_folder()
            && !is_of_one_student(only)
        {
            inside = inside.unwrapped(kata, out)?;
        }
        let is_from_platform = inside.items.iter().any(|item| {
            item.name == GRADESCOPE_INDEX
                || moodle_name(&item.name).is_some()
                || blackboard::fits(&item.name)
                || brightspace::fits(&item.name)
        });
        let works = inside.items.iter().filter(|item| item.may_hold_code()).count();
        let is_class = is_from_platform || (works > 1 && !inside.items.iter().any(is_of_one_student));
        if is_class {
            self.items = inside.items;
            self.ignored.extend(inside.ignored);
            self.beside.extend(inside.beside);
        }
        Ok(self)
    }
}

/// Why the item is no student's work.
/// `None` for what may be a student's. A student can have any name, so one that looks like litter is looked into.
fn reason_to_ignore(item: &Item, kata: &Kata) -> Option<&'static str> {
    let name = &item.name;
    let left_by_a_tool = Some("a tool or the operating system made it");
    if name.starts_with("._") || name.starts_with("~$") || TOOLS_FOLDERS.contains(&name.as_str()) {
        return left_by_a_tool;
    }
    if moodle_name(name).is_some() || canvas::fits(name) || blackboard::fits(name) || brightspace::fits(name)
    {
        return None;
    }
    if item.has_extension(&SHEETS_AND_NOTES) || name == classroom::TEAMS {
        return Some("it is a sheet or a note, not a student's code");
    }
    if is_litter(name) && !item.may_hold_work(kata) {
        return left_by_a_tool;
    }
    None
}

fn by_names(
    mut items: Vec<Item>,
    classroom: &Classroom,
    reader: Reader,
    ignored: &mut Vec<Ignored>,
) -> Vec<Handin> {
    let mut handins = take_from_moodle(&mut items);
    handins.extend(blackboard::take_handins(&mut items, reader.kata, ignored));
    handins.extend(brightspace::take_handins(&mut items, reader.kata, ignored));
    handins.extend(canvas::take_handins(&mut items));
    handins.iter_mut().for_each(text_box::take_code);
    // A platform names every student's file, so another file is a stray one.
    if !handins.is_empty() {
        for stray in items.extract_if(.., |item| !item.may_hold_code()) {
            ignored.push(Ignored::new(&stray.name, "its name does not say whose it is"));
        }
    }
    let mut own = by_own_names(items);
    own.iter_mut().for_each(|handin| handin.may_be_repository = true);
    handins.extend(classroom.name_clones(own, reader.kata, ignored));
    match reader.roster.filter(|_| !reader.has_worksheet) {
        Some(roster) => teams::by_roster(handins, roster),
        None => handins,
    }
}

/// Takes the items that Moodle has named out of `items`.
fn take_from_moodle(items: &mut Vec<Item>) -> Vec<Handin> {
    let mut handins = BTreeMap::<(String, Option<String>), Handin>::new();
    for item in std::mem::take(items) {
        let Some(MoodleName { person, file }) = moodle_name(&item.name) else {
            items.push(item);
            continue;
        };
        let owner = (person.name.clone(), person.moodle.clone());
        let handin = handins.entry(owner).or_insert_with(|| Handin::new(person, Vec::new()));
        handin.items.push(item.renamed(&file));
    }
    handins.into_values().collect()
}

/// The hand-ins of items that are each named after their student. A write-up goes with the one work of its name.
fn by_own_names(items: Vec<Item>) -> Vec<Handin> {
    let mut by_stem = BTreeMap::<String, Vec<Item>>::new();
    for item in items {
        by_stem.entry(item.stem().to_owned()).or_default().push(item);
    }
    let mut handins = Vec::new();
    for (stem, items) in by_stem {
        let works = items.iter().filter(|item| item.may_hold_code() || item.has_extension(&[".txt"]));
        if works.count() <= 1 {
            handins.push(Handin::new(Person::new(&stem), items));
            continue;
        }
        // Two works of one name may differ, so each has a row.
        for item in items {
            let mut person = Person::new(&item.name);
            person.doubt(Doubt::SharedId);
            handins.push(Handin::new(person, vec![item]));
        }
    }
    handins
}

fn from_gradescope(index: &Entry, items: &[Item], ignored: &mut Vec<Ignored>) -> Result<Vec<Handin>> {
    let mut submitters = gradescope_submitters(index)?;
    let mut handins = Vec::new();
    for item in items.iter().filter(|item| item.name != GRADESCOPE_INDEX) {
        let mut people = submitters.remove(&item.name).unwrap_or_default();
        people.retain(|person| !person.id.is_empty());
        if people.is_empty() && !item.may_hold_code() {
            ignored.push(Ignored::new(&item.name, "Gradescope's index does not list it"));
        } else if people.is_empty() {
            let mut person = Person::new(&item.name);
            person.doubt(Doubt::NotInGradescopesIndex);
            people.push(person);
        }
        for person in people {
            handins.push(Handin { label: item.name.clone(), ..Handin::new(person, vec![item.clone()]) });
        }
    }
    // Those whose folder is missing get a row too.
    for (label, people) in submitters {
        for person in people {
            handins.push(Handin { label: label.clone(), ..Handin::new(person, Vec::new()) });
        }
    }
    Ok(handins)
}

/// Gives each hand-in an id of its own, and sorts them by it.
///
/// Namesakes are told apart by who they are and not by their order, so that no mark passes from one to another.
pub(super) fn with_distinct_ids(mut handins: Vec<Handin>) -> Vec<Handin> {
    let mut holders = BTreeMap::<String, usize>::new();
    for handin in &handins {
        *holders.entry(handin.person.id.to_lowercase()).or_default() += 1;
    }
    for Handin { person, items, label, .. } in &mut handins {
        if holders[&person.id.to_lowercase()] == 1 {
            continue;
        }
        let entry_name = items.first().map_or(&*label, |item| &item.name);
        let who = if person.name.is_empty() { entry_name } else { &person.name };
        let suffix = digest(person.keys.iter().chain([who]));
        person.id = format!("{}~{}", person.id, &suffix[..4]);
        if person.concerns.iter().all(|concern| concern.heading() != Heading::Namesake) {
            person.doubt(Doubt::SharedId);
        }
    }
    handins.sort_by(|a, b| (&a.person.id, &a.label).cmp(&(&b.person.id, &b.label)));
    let mut taken = std::collections::BTreeSet::new();
    for handin in &mut handins {
        handin.person.make_id_distinct(&mut taken);
    }
    handins
}
