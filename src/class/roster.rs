//! The list of who should have handed in: any table with ids, addresses or names, or Canvas's gradebook.

use super::people::{People, Person, plain_key};
use super::sheet::{self, Line, Sheet};
use crate::error::{Error, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// The first that a row has becomes the id of a student who handed in nothing.
const KEYS: [&str; 15] = [
    "id",
    "student id",
    "student number",
    "id number",
    "sid",
    "sis user id",
    "username",
    "user",
    "login",
    "login id",
    "sis login id",
    "email",
    "email address",
    "e-mail address",
    "student",
];
const NAMES: [&str; 3] = ["name", "full name", "student name"];
const NAME_HALVES: [&str; 6] =
    ["last name", "surname", "family name", "first name", "given name", "forename"];

pub struct Roster {
    people: Vec<Person>,
}

impl Roster {
    pub fn open(path: &Path) -> Result<Roster> {
        let people: Vec<Person> = match Sheet::open(path, &[&KEYS[..], &NAMES, &NAME_HALVES].concat())? {
            Some(sheet) => sheet.rows.iter().filter_map(|line| person(&sheet, line)).collect(),
            None => {
                let text = sheet::text_of(path)?;
                let ids = text.lines().map(str::trim).filter(|line| !line.is_empty());
                let is_list = !ids.clone().any(|line| line.contains([',', ';', '\t', '|']));
                ids.filter(|_| is_list)
                    .map(|id| Person { keys: vec![id.to_owned()], ..Person::new(id) })
                    .collect()
            }
        };
        if people.is_empty() {
            return Err(Error::Usage(format!(
                "{} lists no students; give it a column headed id, email or name",
                path.display()
            )));
        }
        Ok(Roster { people })
    }

    /// Ids are matched first. A name is trusted only where it fits one student on each side.
    pub fn join(self, class: &mut People) {
        class.all.iter_mut().for_each(|person| person.is_on_roster = Some(false));
        let mut listed = self.people;
        let mut seen = BTreeSet::new();
        listed.retain(|person| {
            seen.insert((
                person.keys.iter().map(|key| plain_key(key)).collect::<Vec<_>>(),
                plain_key(&person.name),
            ))
        });
        let mut namesakes = BTreeMap::<String, usize>::new();
        listed.iter().for_each(|person| *namesakes.entry(plain_key(&person.name)).or_default() += 1);
        let by_key = |class: &People, person: &Person| {
            let same_canvas = |at: &usize| {
                class.all[*at].canvas.is_none()
                    || person.canvas.is_none()
                    || class.all[*at].canvas == person.canvas
            };
            // An address is the surest key: it has no zeros to lose.
            let (addresses, others): (Vec<&String>, Vec<&String>) =
                person.keys.iter().partition(|key| key.contains('@'));
            addresses
                .into_iter()
                .chain(others)
                .map(|key| class.with_key(key).into_iter().filter(same_canvas).collect::<Vec<_>>())
                .find(|found| found.len() == 1)
                .unwrap_or_default()
        };
        let by_name = |class: &People, person: &Person| {
            let is_open = |at: &usize| {
                namesakes[&plain_key(&person.name)] == 1
                    && class.all[*at].canvas.as_ref().and(person.canvas.as_ref()).is_none()
            };
            class.with_name(&person.name).into_iter().filter(is_open).collect()
        };
        for find in [&by_key as &dyn Fn(&People, &Person) -> Vec<usize>, &by_name] {
            listed.retain(|person| match find(class, person)[..] {
                [at] if class.all[at].is_on_roster == Some(false) => {
                    let known = &mut class.all[at];
                    known.is_on_roster = Some(true);
                    known.keys.extend(person.keys.iter().cloned().chain([person.id.clone()]));
                    known.canvas = known.canvas.take().or(person.canvas.clone());
                    if !person.name.is_empty() {
                        known.name = person.name.clone();
                    }
                    class.index(at);
                    false
                }
                _ => true,
            });
        }
        for person in listed {
            class.add(Person { is_on_roster: Some(true), ..person });
        }
    }
}

fn person(sheet: &Sheet, line: &Line) -> Option<Person> {
    let is_canvas = sheet.column(&["section"]).is_some()
        && sheet.column(&["id"]).is_some()
        && sheet.column(&["sis login id", "sis user id"]).is_some();
    let cells = |names: &[&str]| -> Vec<String> {
        sheet
            .columns(names)
            .into_iter()
            .map(|at| line.cell(at).to_owned())
            .filter(|cell| !cell.is_empty())
            .collect()
    };
    let keys = cells(&KEYS[..KEYS.len() - usize::from(is_canvas)]);
    let student = cells(&["student"]).pop().filter(|_| is_canvas || keys.len() > 1);
    let name = cells(&NAMES).pop().or(student).unwrap_or(cells(&NAME_HALVES).join(", "));
    let canvas = cells(&["id"]).pop().filter(|_| is_canvas).map(|id| plain_key(&id));
    // Canvas's rows for the points and the posting policy have no id.
    let is_student = if is_canvas { canvas.is_some() } else { !keys.is_empty() || !name.is_empty() };
    let person = Person::new(keys.first().unwrap_or(&name));
    is_student.then_some(Person { name, keys, canvas, ..person })
}
