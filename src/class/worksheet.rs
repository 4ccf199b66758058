//! Moodle's offline grading worksheet: read for who is who, and given back with grades and comments in it.

use super::book::Book;
use super::concern::{self, Concern};
use super::ignored::Ignored;
use super::moment::Moment;
use super::people::{People, Person, plain_key};
use super::sheet::{self, Line, Sheet};
use super::worksheet_status::{Statuses, has_date, says_no};
use crate::error::{Error, Result};
use crate::text::rounded;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const LARGEST_MAXIMUM: f64 = 10_000.0;
const STATUS_HEADERS: [&str; 6] = ["Status", "Statut", "Estado", "Stato", "Tila", "Статус"];

pub struct Worksheet {
    sheet: Sheet,
    identifier: usize,
    grade: usize,
    comment: Option<usize>,
    /// Each row's place in the class, and the grade that is full marks there.
    rows: Vec<(usize, Option<f64>)>,
}

fn participant(cell: &str) -> &str {
    &cell[cell.trim_end_matches(|c: char| c.is_ascii_digit()).len()..]
}

/// Where each fact is. Headers are known in English; in other languages the columns have the same order.
struct Columns {
    is_english: bool,
    identifier: usize,
    name: usize,
    status: Option<usize>,
    /// Those between the name and the grade, where the team and the dates of an override are.
    middle: Vec<usize>,
    teams: Vec<usize>,
    maximum: Option<usize>,
    can_be_changed: Option<usize>,
}

impl Columns {
    fn of(sheet: &Sheet, grade: usize) -> Columns {
        let is_english = sheet.column(&["Identifier"]).is_some();
        let identifier = sheet.column(&["Identifier"]).unwrap_or(0);
        let name = sheet.column(&["Full name"]).unwrap_or(identifier + 1);
        let middle: Vec<usize> = (name + 1..grade).collect();
        let cells = |at: usize| sheet.rows.iter().map(move |line| line.cell(at));
        let is_numeric = |at: &usize| cells(*at).any(|cell| sheet::number(cell, LARGEST_MAXIMUM).is_ok());
        let maximum = sheet.column(&["Maximum grade"]).or(Some(grade + 1).filter(is_numeric));
        let mut columns = Columns {
            is_english,
            identifier,
            name,
            status: sheet.column(&STATUS_HEADERS),
            teams: sheet.columns(&["Group"]),
            maximum,
            can_be_changed: sheet.column(&["Grade can be changed"]),
            middle,
        };
        if is_english {
            return columns;
        }
        if columns.status.is_none() {
            let address = columns.middle.iter().find(|at| cells(**at).any(|cell| cell.contains('@')));
            columns.status = Some(address.unwrap_or(&name) + 1).filter(|at| *at < grade);
        }
        columns.teams = columns.middle.iter().copied().filter(|at| Some(*at) > columns.status).collect();
        columns.can_be_changed = maximum.map(|at| at + 1);
        columns
    }
}

/// The words of a name, without what Moodle drops when it makes a file's name of it.
fn words_of(name: &str) -> Vec<String> {
    let name = plain_key(&name.replace('_', " ")).replace(|c: char| "&<>\"`|':\\/,".contains(c), "");
    name.split_whitespace().filter(|word| *word != ".").map(str::to_owned).collect()
}

/// Finds whose work each row is about: by the participant's id, then by the team, then by an address or a login.
struct Matcher<'a> {
    sheet: &'a Sheet,
    columns: &'a Columns,
    /// The places of the hand-ins by the number in their names. A participant and a team can have the same number.
    by_number: BTreeMap<String, Vec<usize>>,
    /// The places of the hand-ins that are no participant's own, by their names.
    by_team_name: BTreeMap<Vec<String>, Vec<usize>>,
}

impl<'a> Matcher<'a> {
    fn new(sheet: &'a Sheet, columns: &'a Columns, class: &mut People) -> Matcher<'a> {
        let mut by_number = BTreeMap::<String, Vec<usize>>::new();
        for (at, person) in class.all.iter().enumerate() {
            if let Some(number) = &person.moodle {
                by_number.entry(number.clone()).or_default().push(at);
            }
        }
        let mut matcher = Matcher { sheet, columns, by_number, by_team_name: BTreeMap::new() };
        let own: BTreeSet<usize> =
            sheet.rows.iter().filter_map(|line| matcher.own_work(line, class)).collect();
        for (at, person) in class.all.iter().enumerate() {
            if !own.contains(&at) && !words_of(&person.name).is_empty() {
                matcher.by_team_name.entry(words_of(&person.name)).or_default().push(at);
            }
        }
        class.teams = sheet.rows.iter().filter_map(|line| matcher.teams_work(line)).collect();
        matcher
    }

    fn id<'l>(&self, line: &'l Line) -> &'l str {
        participant(line.cell(self.columns.identifier))
    }

    /// The hand-in with this row's id and name. Blind marking has the identifier's first word for a name.
    fn own_work(&self, line: &Line, class: &People) -> Option<usize> {
        let numbered = self.by_number.get(self.id(line))?;
        let sorted = |name: &str| BTreeSet::from_iter(words_of(name));
        let blind_name = line.cell(self.columns.identifier).trim_end_matches(self.id(line));
        let names = [sorted(line.cell(self.columns.name)), sorted(blind_name)];
        numbered.iter().copied().find(|at| names.contains(&sorted(&class.all[*at].name)))
    }

    fn teams_work(&self, line: &Line) -> Option<usize> {
        let mut cells = self.columns.teams.iter().map(|at| words_of(line.cell(*at)));
        match cells.find_map(|name| self.by_team_name.get(&name))?[..] {
            [at] => Some(at),
            _ => None,
        }
    }

    fn keys(&self, line: &Line) -> Vec<String> {
        let mut columns = self.sheet.columns(&["Email address", "ID number", "Username"]);
        if !self.columns.is_english {
            columns.extend(self.columns.middle.iter().filter(|at| line.cell(**at).contains('@')));
        }
        let cells = columns.into_iter().map(|at| line.cell(at).to_owned());
        cells.filter(|key| !key.is_empty()).collect()
    }

    /// The row's place in the class. One who handed in nothing is added to it.
    fn place(&mut self, line: &Line, class: &mut People) -> usize {
        if let Some(at) = self.own_work(line, class).or_else(|| self.teams_work(line)) {
            return at;
        }
        let (id, name) = (self.id(line), line.cell(self.columns.name));
        if let Some(&at) = self.by_number.get(id).into_iter().flatten().find(|at| !class.teams.contains(at)) {
            let person = &mut class.all[at];
            let shares_a_word = words_of(&person.name).iter().any(|word| words_of(name).contains(word));
            // A site may add a login to the name. A team's number, though, may equal a participant's by chance.
            if !shares_a_word || !class.teams.is_empty() {
                person.concerns.push((Concern::Namesake, format!("the worksheet has {name} under this id")));
            }
            return at;
        }
        let mut fitting: BTreeSet<usize> =
            self.keys(line).iter().flat_map(|key| class.with_key(key)).collect();
        fitting.retain(|at| class.all[*at].moodle.is_none());
        let at = match fitting.first() {
            Some(at) if fitting.len() == 1 => *at,
            _ => class.add(Person::new(&format!("{name}_{id}"))),
        };
        self.by_number.entry(id.to_owned()).or_default().push(at);
        at
    }
}

fn moment_in(sheet: &Sheet, line: &Line, header: &str) -> Result<Option<Moment>> {
    match line.cell(sheet.column(&[header])) {
        "" | "-" => Ok(None),
        cell => Moment::parse(cell).map(Some).map_err(|why| sheet.error(line, &why)),
    }
}

/// Takes from a row when the work came, and when it was due.
fn read_times(sheet: &Sheet, columns: &Columns, line: &Line, class: &mut People, at: usize) -> Result<()> {
    let person = &mut class.all[at];
    if let Some(submitted) = moment_in(sheet, line, "Last modified (submission)")? {
        person.submitted = Some(submitted);
    }
    let due = moment_in(sheet, line, "Due date")?;
    if class.due_dates.insert(at, due.clone()).is_some_and(|other| other != due) {
        person.concerns.push(concern::waits_because("the team's members have different due dates"));
    }
    if !columns.is_english && columns.teams.iter().any(|at| has_date(line.cell(*at))) {
        let why =
            "the worksheet has due dates in another language; enter any of this student's as `extension`";
        person.concerns.push(concern::waits_because(why));
    }
    Ok(())
}

/// The grade that is full marks in this row.
fn maximum_in(sheet: &Sheet, columns: &Columns, line: &Line) -> Result<Option<f64>> {
    let Some(at) = columns.maximum else { return Ok(None) };
    match sheet::number(line.cell(at), LARGEST_MAXIMUM) {
        Ok(maximum) => Ok(Some(maximum)),
        Err(why) => Err(sheet.error(line, &format!("the maximum grade {why}; a scale can't be filled in"))),
    }
}

impl Worksheet {
    /// The two columns are headed in the language of whoever downloaded it. Times are read only if they count.
    pub fn open(
        path: &Path,
        (grade, comment): (&str, &str),
        needs_times: bool,
        class: &mut People,
    ) -> Result<Worksheet> {
        let lacks = || {
            Error::Usage(format!(
                "{} has no column `{grade}`; name its grade column with --grade-column",
                path.display()
            ))
        };
        let mut sheet = Sheet::open(path, &[grade, comment, "Identifier"])?.ok_or_else(lacks)?;
        let grade = sheet.column(&[grade]).ok_or_else(lacks)?;
        let columns = Columns::of(&sheet, grade);
        let has_no_id = |line: &mut Line| participant(line.cell(columns.identifier)).is_empty();
        for line in Vec::from_iter(sheet.rows.extract_if(.., has_no_id)) {
            class.ignored.push(Ignored::row(&sheet, &line, "it has no participant's number"));
        }
        if sheet.rows.is_empty() {
            return Err(Error::Usage(format!(
                "{} has no participants; download Moodle's grading worksheet again",
                path.display()
            )));
        }
        let handed_in = class.all.len();
        let mut matcher = Matcher::new(&sheet, &columns, class);
        let places: Vec<usize> = sheet.rows.iter().map(|line| matcher.place(line, class)).collect();
        let with_work = sheet.rows.iter().zip(&places).filter(|(_, at)| **at < handed_in);
        let statuses = Statuses::of(with_work.map(|(line, _)| line.cell(columns.status)), columns.is_english);
        let mut rows = Vec::new();
        for (line, &at) in sheet.rows.iter().zip(&places) {
            let person = &mut class.all[at];
            person.moodle.get_or_insert(matcher.id(line).to_owned());
            person.keys.extend(matcher.keys(line));
            if person.name.is_empty() {
                person.name = line.cell(columns.name).to_owned();
            }
            let status = line.cell(columns.status);
            person.has_extension |= sheet::plain(status).contains("extension") || has_date(status);
            if at < handed_in
                && let Some(state) = statuses.unless_submitted(status)
            {
                person.concerns.push(concern::waits_because(&format!("its status in Moodle is `{state}`")));
            }
            if says_no(line.cell(columns.can_be_changed)) {
                person.concerns.push((Concern::NotInUpload, "it is locked in Moodle".to_owned()));
            }
            if needs_times {
                read_times(&sheet, &columns, line, class, at)?;
            }
            class.index(at);
            rows.push((at, maximum_in(&sheet, &columns, line)?));
        }
        for (at, person) in class.all.iter_mut().enumerate() {
            if at < handed_in && !places.contains(&at) {
                person.concerns.push((Concern::NotInUpload, "no row in the worksheet".to_owned()));
            }
            // A team has each concern once, and not once for each member.
            person.concerns.sort();
            person.concerns.dedup();
        }
        let comment = sheet.column(&[comment]);
        Ok(Worksheet { identifier: columns.identifier, grade, comment, sheet, rows })
    }

    /// A row without a final grade is left out, since an empty comment would erase the one in Moodle.
    pub fn filled(&self, book: &Book) -> Vec<u8> {
        let fill = |(line, (at, most)): (&Line, &(usize, Option<f64>))| {
            let row = &book.rows[*at];
            let most = most.unwrap_or(book.max);
            // Moodle skips a grade above the maximum, so extra credit stops there.
            let grade = rounded(row.upload()? * most / book.max.max(f64::EPSILON)).min(most);
            let mut cells = line.cells.clone();
            cells.resize(self.sheet.header.len(), String::new());
            for (at, cell) in cells.iter_mut().enumerate() {
                *cell = match at {
                    _ if at == self.grade => format!("{grade:.2}"),
                    _ if Some(at) == self.comment => as_html(&row.verdict(book.max)),
                    _ if at == self.identifier || cell == "-" => continue,
                    _ => sheet::guarded(cell),
                };
            }
            Some(cells)
        };
        sheet::to_csv(
            [self.sheet.header.clone()]
                .into_iter()
                .chain(self.sheet.rows.iter().zip(&self.rows).filter_map(fill)),
        )
    }
}

fn as_html(text: &str) -> String {
    text.trim_end().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('\n', "<br>")
}
