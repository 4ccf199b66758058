//! The list of who should have handed in: any table with ids, addresses or names, such as Canvas's gradebook
//! or GitHub Classroom's roster.

use super::concern::Concern;
use super::ignored::Ignored;
use super::people::{People, Person, plain_key};
use super::sheet::{self, Line, Sheet};
use crate::error::{Error, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// The first that a row has becomes the id of a student who handed in nothing.
const KEYS: [&str; 17] = [
    "github username",
    "identifier",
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
    ignored: Vec<Ignored>,
}

impl Roster {
    pub fn open(path: &Path) -> Result<Roster> {
        let mut ignored = Vec::new();
        let people: Vec<Person> = match Sheet::open(path, &[&KEYS[..], &NAMES, &NAME_HALVES].concat())? {
            Some(sheet) => {
                let mut people = Vec::new();
                for line in &sheet.rows {
                    match person(&sheet, line) {
                        Some(person) => people.push(person),
                        None => ignored.push(Ignored::row(&sheet, line, "it has no student's id or name")),
                    }
                }
                people
            }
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
        Ok(Roster { people, ignored })
    }

    /// Ids are matched before names. A match is trusted only where it fits one student on each side.
    pub fn join(self, class: &mut People) {
        class.all.iter_mut().for_each(|person| person.is_on_roster = Some(false));
        class.ignored.extend(self.ignored);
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
        let by_name = |class: &People, person: &Person| {
            if namesakes[&plain_key(&person.name)] > 1 {
                return None;
            }
            let mut fitting = class.with_name(&person.name);
            fitting.retain(|at| !are_known_to_differ(&class.all[*at], person));
            only(&fitting)
        };
        for find in [&by_canvas_id as &Finder, &by_key, &by_name] {
            listed = match_rows(class, listed, find);
        }
        for mut person in listed {
            let mut fitting = class.with_name(&person.name);
            fitting.extend(person.keys.iter().flat_map(|key| class.with_key(key)));
            let mut unlisted = fitting.iter().map(|at| &class.all[*at]);
            if let Some(other) = unlisted.find(|other| other.is_on_roster == Some(false)) {
                person.concerns.push((Concern::NotInUpload, format!("{} may be their work", other.id)));
            }
            class.add(Person { is_on_roster: Some(true), ..person });
        }
    }
}

/// Finds the place in the class that a row of the roster means.
type Finder<'a> = dyn Fn(&People, &Person) -> Option<usize> + 'a;

fn only(places: &[usize]) -> Option<usize> {
    if let [at] = places { Some(*at) } else { None }
}

fn by_canvas_id(class: &People, person: &Person) -> Option<usize> {
    let mut fitting = class.with_key(person.canvas.as_ref()?);
    fitting.retain(|at| class.all[*at].canvas == person.canvas);
    only(&fitting)
}

fn by_key(class: &People, person: &Person) -> Option<usize> {
    let mut keys: Vec<&String> = person.keys.iter().collect();
    // An address is the surest key: it has no zeros to lose.
    keys.sort_by_key(|key| !key.contains('@'));
    keys.into_iter().find_map(|key| {
        let mut fitting = class.with_key(key);
        fitting.retain(|at| !have_two_canvas_ids(&class.all[*at], person));
        only(&fitting)
    })
}

fn have_two_canvas_ids(one: &Person, other: &Person) -> bool {
    one.canvas.is_some() && other.canvas.is_some() && one.canvas != other.canvas
}

/// Whether two people of one name, whose keys did not match, each have a key of the same kind.
fn are_known_to_differ(one: &Person, other: &Person) -> bool {
    let has_address = |person: &Person| person.keys.iter().any(|key| key.contains('@'));
    have_two_canvas_ids(one, other) || (has_address(one) && has_address(other))
}

/// Joins each row to the hand-in that it alone claims, and returns the other rows.
fn match_rows(class: &mut People, rows: Vec<Person>, find: &Finder) -> Vec<Person> {
    let mut claims = BTreeMap::<usize, Vec<Person>>::new();
    let mut unmatched = Vec::new();
    for row in rows {
        match find(class, &row) {
            Some(at) if class.all[at].is_on_roster == Some(false) => claims.entry(at).or_default().push(row),
            _ => unmatched.push(row),
        }
    }
    for (at, mut rows) in claims {
        if class.teams.contains(&at) {
            class.all[at].is_on_roster = Some(true);
            continue;
        }
        // Of `7` and `007`, the one that is spelled as the hand-in is its owner.
        if rows.len() > 1 {
            unmatched.extend(rows.extract_if(.., |row| !row.keys.contains(&class.all[at].id)));
        }
        let [row] = &rows[..] else {
            unmatched.extend(rows);
            continue;
        };
        let known = &mut class.all[at];
        known.is_on_roster = Some(true);
        known.keys.extend(row.keys.iter().cloned().chain([row.id.clone()]));
        if known.canvas.is_none() {
            known.canvas = row.canvas.clone();
        }
        if !row.name.is_empty() {
            known.name = row.name.clone();
        }
        class.index(at);
    }
    unmatched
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
