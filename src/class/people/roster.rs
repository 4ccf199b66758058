//! The list of who should have handed in: any table with ids, addresses or names, such as Canvas's gradebook
//! or GitHub Classroom's roster.

use super::canvas_gradebook::{self, POINTS_POSSIBLE, PointsPossible, is_canvas_gradebook, points_row};
use super::concern::Concern;
use super::person::{Ignored, People, Person, plain_key};
use crate::class::sheet::{self, EXCUSED, Line, Sheet};
use crate::error::{Error, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// The headers of columns that identify a student.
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
    CANVAS_ID,
];
/// The header that Canvas's list of groups has for its own number of a student.
const CANVAS_ID: &str = "canvas user id";
/// The header of a column that holds names in some tables, and ids in others.
const STUDENT: &str = "student";
const NAMES: [&str; 3] = ["name", "full name", "student name"];
const NAME_HALVES: [&str; 6] =
    ["last name", "surname", "family name", "first name", "given name", "forename"];
/// The headers of the column with the section. The first that the table has is read.
const SECTIONS: [&str; 4] = ["section", "sections", "group", "groups"];

const TEAMS: [&str; 4] = ["team", "team name", "group name", "group"];
/// The headers of a login, which a clone's name ends in.
const LOGINS: [&str; 2] = ["github username", "username"];
/// What the column `role` says of someone who is no student.
const STAFF: [&str; 9] =
    ["teacher", "instructor", "ta", "hta", "headta", "assistant", "staff", "admin", "owner"];

/// A student on the roster.
struct Listed {
    person: Person,
    reading: Reading,
}

/// What else a row could be. Such a row is a student's only if a hand-in fits it.
enum Reading {
    Student,
    MayBeHeader,
    /// With what to list if no hand-in fits.
    MayBeTotal(Ignored),
}

impl Listed {
    fn with_id(id: &str, reading: Reading) -> Listed {
        Listed { person: Person::with_key(id), reading }
    }
}

/// The students who should have handed in.
#[derive(Default)]
pub struct Roster {
    people: Vec<Listed>,
    ignored: Vec<Ignored>,
    notes: Vec<String>,
    pub(crate) points_possible: PointsPossible,
    /// Everyone's ids and logins, in lower case.
    pub(crate) logins: BTreeSet<String>,
    /// Those of them that are no student's.
    pub(crate) staff: BTreeSet<String>,
    /// The members of each team, by its name.
    pub(crate) teams: BTreeMap<String, Vec<Person>>,
}

impl Roster {
    /// Reads a table with a header, or a plain list with one id on each line.
    ///
    /// `canvas_column` is the kata's column, if the table is Canvas's gradebook.
    pub fn open(path: &Path, canvas_column: &str) -> Result<Roster> {
        let mut roster = match Sheet::open(path, &[&KEYS[..], &[STUDENT], &NAMES, &NAME_HALVES].concat())? {
            Some(sheet) => Roster::from_sheet(&sheet, canvas_column)?,
            None => Roster::from_list(path)?,
        };
        if roster.people.iter().all(|row| matches!(row.reading, Reading::MayBeHeader)) {
            return Err(Error::Usage(format!(
                "{} lists no students; give it a column headed id, email or name",
                path.display()
            )));
        }
        let keys = roster.people.iter().flat_map(|row| &row.person.keys);
        roster.logins = keys.map(|key| key.to_lowercase()).chain(roster.staff.clone()).collect();
        Ok(roster)
    }

    fn from_sheet(sheet: &Sheet, canvas_column: &str) -> Result<Roster> {
        let mut roster = Roster { notes: Vec::from_iter(sheet.encoding_note()), ..Roster::default() };
        let is_canvas = is_canvas_gradebook(sheet);
        let mut assignment = None;
        if is_canvas {
            assignment = canvas_gradebook::assignment(sheet, canvas_column)?;
            roster.points_possible = PointsPossible::of(sheet);
        }
        if assignment.is_none() && !roster.points_possible.is_empty() {
            roster.notes.push(format!(
                "{} has no assignment `{canvas_column}`, so scores are not scaled and no `{EXCUSED}` is read; \
                 if Canvas has one, give its header as --canvas-column",
                sheet.name
            ));
        }
        let points_row = points_row(sheet).map(|line| line.number);
        if assignment.is_some() && points_row.is_none() {
            roster
                .notes
                .push(format!("{} has no row `{POINTS_POSSIBLE}`, so scores are not scaled", sheet.name));
        }
        for line in sheet.rows.iter().filter(|line| Some(line.number) != points_row) {
            let Some(mut person) = person(sheet, line, is_canvas) else {
                roster.ignored.push(Ignored::row(sheet, line, "it has no student's id or name"));
                continue;
            };
            let login = line.cell(sheet.column(&LOGINS));
            let role = sheet.column(&["role"]);
            if STAFF.contains(&sheet::plain(line.cell(role)).as_str()) {
                roster.staff.extend(person.keys.iter().map(|key| key.to_lowercase()));
                roster.ignored.push(Ignored::row(sheet, line, "the roster has this person as staff"));
                continue;
            }
            let is_classroom_50 = role.is_some() && sheet.column(&["github id"]).is_some();
            if is_classroom_50 && login.is_empty() {
                roster.ignored.push(Ignored::row(sheet, line, "this person is invited, and has not joined"));
                continue;
            }
            let team = line.cell(sheet.column(&TEAMS));
            if !team.is_empty() {
                roster.teams.entry(team.to_lowercase()).or_default().push(person.clone());
            }
            person.is_excused_in_canvas = line.cell(assignment).eq_ignore_ascii_case(EXCUSED);
            person.sections = sections(sheet, line);
            roster.people.push(Listed { person, reading: reading_of(sheet, line) });
        }
        // A plain list may start with an id such as `sid`.
        if let [first_line] = &sheet.header[..] {
            roster.people.push(Listed::with_id(first_line, Reading::MayBeHeader));
        }
        Ok(roster)
    }

    /// Finds nobody in a text that has columns, since it is not known which of them is the id.
    fn from_list(path: &Path) -> Result<Roster> {
        let mut roster = Roster::default();
        let text = sheet::text_of(path, &mut roster.notes)?;
        if text.lines().any(|line| line.trim().contains([',', ';', '\t', '|'])) {
            return Ok(roster);
        }
        for (line, number) in text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty()) {
            let id = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(line);
            if id.starts_with('"') {
                return Err(Error::Usage(format!(
                    "{}, line {number}: its quote is never closed",
                    path.display()
                )));
            }
            roster.people.push(Listed::with_id(id, Reading::Student));
        }
        Ok(roster)
    }

    /// Matches the roster to the hand-ins, and adds those who handed in nothing to the class.
    ///
    /// Ids are matched before names. A match is trusted only where it fits one student on each side.
    pub fn join(self, class: &mut People) {
        for person in &mut class.all {
            person.is_on_roster = Some(false);
        }
        class.ignored.extend(self.ignored);
        class.notes.extend(self.notes);
        class.points_possible = self.points_possible;
        let listed = without_repeats(self.people);
        let mut namesakes = BTreeMap::<String, usize>::new();
        for Listed { person, .. } in &listed {
            *namesakes.entry(plain_key(&person.name)).or_default() += 1;
        }
        let unmatched = match_rows(class, listed, &by_canvas_id);
        let unmatched = match_rows(class, unmatched, &by_key);
        let unmatched = match_rows(class, unmatched, &|class, person| by_name(class, person, &namesakes));
        let of_anyone = work_of_unknown_people(class);
        let of_teammates = work_of_teammates(class, &self.teams);
        for row in unmatched {
            match row.reading {
                Reading::Student => {
                    let likely = of_teammates.get(&row.person.id).or(of_anyone.as_ref());
                    add_without_work(class, row.person, likely);
                }
                Reading::MayBeHeader => {}
                Reading::MayBeTotal(total) => class.ignored.push(total),
            }
        }
    }
}

/// One row for each student, with the sections of all their rows.
fn without_repeats(rows: Vec<Listed>) -> Vec<Listed> {
    let mut places = BTreeMap::new();
    let mut kept: Vec<Listed> = Vec::new();
    for row in rows {
        let keys: Vec<String> = row.person.keys.iter().map(|key| plain_key(key)).collect();
        let at = *places.entry((keys, plain_key(&row.person.name))).or_insert(kept.len());
        match kept.get_mut(at) {
            Some(first) => first.person.sections.extend(row.person.sections),
            None => kept.push(row),
        }
    }
    kept
}

fn reading_of(sheet: &Sheet, line: &Line) -> Reading {
    if sheet.looks_like_total(line) {
        return Reading::MayBeTotal(Ignored::row(
            sheet,
            line,
            "it looks like a total, and no hand-in fits it",
        ));
    }
    if sheet.header.len() == 1 && sheet::plain(line.cell(0)) == sheet::plain(&sheet.header[0]) {
        return Reading::MayBeHeader;
    }
    Reading::Student
}

fn sections(sheet: &Sheet, line: &Line) -> BTreeSet<String> {
    match line.cell(sheet.column(&SECTIONS)) {
        "" => BTreeSet::new(),
        section => BTreeSet::from([section.to_owned()]),
    }
}

/// The id of a hand-in that could be any student's: that of a team whose members are not known, or one that is matched
/// to no row. A login may have changed, or a platform may have another name for someone.
fn work_of_unknown_people(class: &People) -> Option<String> {
    let is_open_team = |it: &&Person| it.has_unknown_teammates || (it.is_team && it.members.is_empty());
    let is_nobodys = |it: &&Person| it.is_on_roster == Some(false) && it.handin.is_some();
    class.all.iter().find(is_open_team).or(class.all.iter().find(is_nobodys)).map(|person| person.id.clone())
}

/// For each member of a team, by their id, the teammate who has handed in. Empty unless no team has two hand-ins.
fn work_of_teammates(class: &People, teams: &BTreeMap<String, Vec<Person>>) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    for members in teams.values() {
        let places = members.iter().flat_map(|member| &member.keys).flat_map(|key| class.with_key(key));
        let with_work: BTreeSet<usize> = places.filter(|at| class.all[*at].handin.is_some()).collect();
        if with_work.len() > 1 {
            return BTreeMap::new();
        }
        if let Some(at) = with_work.first() {
            found.extend(members.iter().map(|member| (member.id.clone(), class.all[*at].id.clone())));
        }
    }
    found
}

/// Adds a student whom no hand-in was matched to. It names one that could be theirs: by their name, or else `of_anyone`.
fn add_without_work(class: &mut People, mut person: Person, of_anyone: Option<&String>) {
    let mut fitting = class.with_name(&person.name);
    fitting.extend(person.keys.iter().flat_map(|key| class.with_key(key)));
    let mut candidates = fitting.iter().map(|at| &class.all[*at]);
    let lookalike = candidates.find(|other| other.is_on_roster == Some(false)).map(|other| &other.id);
    person.concerns.extend(lookalike.or(of_anyone).cloned().map(Concern::MayHaveHandedIn));
    class.add(Person { is_on_roster: Some(true), ..person });
}

/// Canvas names a group's file after the group, with one member's number. So the name has no word of that member's.
fn is_canvas_group(in_download: &Person, on_roster: &Person) -> bool {
    let (own, listed) = (plain_key(&in_download.name), plain_key(&on_roster.name));
    let mut words = listed.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 1);
    let is_named_by_canvas = in_download.is_marked_late.is_some() && in_download.former_id.is_none();
    is_named_by_canvas && !listed.is_empty() && !words.any(|word| own.contains(word))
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

/// `namesakes` counts the roster's rows with each name.
fn by_name(class: &People, person: &Person, namesakes: &BTreeMap<String, usize>) -> Option<usize> {
    if namesakes[&plain_key(&person.name)] > 1 {
        return None;
    }
    let mut fitting = class.with_name(&person.name);
    fitting.retain(|at| !are_known_to_differ(&class.all[*at], person));
    only(&fitting)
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
fn match_rows(class: &mut People, rows: Vec<Listed>, find: &Finder) -> Vec<Listed> {
    let mut claims = BTreeMap::<usize, Vec<Listed>>::new();
    let mut unmatched = Vec::new();
    for row in rows {
        match find(class, &row.person) {
            Some(at) if class.all[at].is_on_roster == Some(false) => claims.entry(at).or_default().push(row),
            _ => unmatched.push(row),
        }
    }
    for (at, mut rows) in claims {
        if class.all[at].is_team {
            class.all[at].is_on_roster = Some(true);
            class.all[at].sections.extend(rows.into_iter().flat_map(|row| row.person.sections));
            continue;
        }
        // Of `7` and `007`, the one that is spelled as the hand-in is its owner.
        if rows.len() > 1 {
            unmatched.extend(rows.extract_if(.., |row| !row.person.keys.contains(&class.all[at].id)));
        }
        let [Listed { person: row, .. }] = &rows[..] else {
            unmatched.extend(rows);
            continue;
        };

        let known = &mut class.all[at];
        known.is_on_roster = Some(true);
        known.has_unknown_teammates = is_canvas_group(known, row);
        known.sections = row.sections.clone();
        known.is_excused_in_canvas = row.is_excused_in_canvas;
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

/// The student in a row. `None` if the row names nobody.
fn person(sheet: &Sheet, line: &Line, is_canvas: bool) -> Option<Person> {
    let cells = |headers: &[&str]| -> Vec<String> {
        let all = sheet.columns(headers).into_iter().map(|at| line.cell(at).to_owned());
        all.filter(|cell| !cell.is_empty()).collect()
    };
    let mut keys = cells(&KEYS);
    let mut canvas = cells(&[CANVAS_ID]).pop().map(|number| plain_key(&number));
    if is_canvas {
        // Canvas's rows for the points and the posting policy have no id.
        canvas = Some(plain_key(&cells(&["id"]).pop()?));
    } else {
        keys.extend(cells(&[STUDENT]));
    }
    let mut name = cells(&NAMES).pop();
    if name.is_none() && (is_canvas || keys.len() > 1) {
        name = cells(&[STUDENT]).pop();
    }
    let name = name.unwrap_or(cells(&NAME_HALVES).join(", "));
    if keys.is_empty() && name.is_empty() {
        return None;
    }
    let person = Person::new(keys.first().unwrap_or(&name));
    Some(Person { name, keys, canvas, ..person })
}
