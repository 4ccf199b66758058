//! Moodle's offline grading worksheet, read for who is who.

use super::concern::{Concern, Doubt};
use super::person::{DueDate, Ignored, People, Person, plain_key};
use super::worksheet_status::{Statuses, has_date, word_for_no};
use crate::class::sheet::moment::Moment;
use crate::class::sheet::{self, Line, Sheet};
use crate::error::{Error, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const LARGEST_MAXIMUM: f64 = 10_000.0;
const STATUS_HEADERS: [&str; 6] = ["Status", "Statut", "Estado", "Stato", "Tila", "Статус"];

/// Moodle's grading worksheet, with each row matched to a student.
pub struct Worksheet {
    pub(crate) header: Vec<String>,
    pub(crate) identifier_column: usize,
    pub(crate) grade_column: usize,
    pub(crate) comment_column: Option<usize>,

    pub(crate) participants: Vec<Participant>,
}

/// A row of the worksheet, and the student that it is about.
pub(crate) struct Participant {
    pub(crate) student: String,
    pub(crate) cells: Vec<String>,
    /// The grade that is full marks in their row.
    pub(crate) maximum: Option<f64>,
}

/// The number at the end of an identifier such as `Participant 12`.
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
        let mut maximum = sheet.column(&["Maximum grade"]);
        if maximum.is_none() && cells(grade + 1).any(|cell| sheet::number(cell, LARGEST_MAXIMUM).is_ok()) {
            maximum = Some(grade + 1);
        }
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
            let status = address.unwrap_or(&name) + 1;
            if status < grade {
                columns.status = Some(status);
            }
        }
        columns.teams = columns.middle.iter().copied().filter(|at| Some(*at) > columns.status).collect();
        // The marking workflow may have a column in between, and the time of hand-in comes next.
        let is_time = |at: &usize| cells(*at).all(|cell| cell == "-" || has_date(cell));
        let first_time = (grade + 1..sheet.header.len()).find(is_time);
        let before_time = first_time.map_or(maximum.unwrap_or(grade) + 1, |at| at - 1);
        columns.can_be_changed = Some(before_time).filter(|at| Some(*at) > maximum.or(Some(grade)));
        columns
    }
}

/// The words of a name, without what Moodle drops when it makes a file's name of it.
fn words_of(name: &str) -> Vec<String> {
    // It first writes `&` as `&amp;`, and so on.
    let name = ["amp;", "lt;", "gt;", "quot;"]
        .iter()
        .fold(name.replace('_', " "), |name, rest| name.replace(rest, ""));
    let name = plain_key(&name).replace(|c: char| "&<>\"`|':\\/,".contains(c), "");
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
        for at in sheet.rows.iter().filter_map(|line| matcher.teams_work(line)) {
            class.all[at].is_team = true;
        }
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
        if let Some(&at) = self.by_number.get(id).into_iter().flatten().find(|at| !class.all[**at].is_team) {
            let has_teams = class.all.iter().any(|person| person.is_team);
            let person = &mut class.all[at];
            let shares_a_word = words_of(&person.name).iter().any(|word| words_of(name).contains(word));
            // A site may add a login to the name. A team's number, though, may equal a participant's by chance.
            if !shares_a_word || has_teams {
                person.doubt(Doubt::OtherNameInWorksheet(name.to_owned()));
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
fn read_times(sheet: &Sheet, columns: &Columns, line: &Line, person: &mut Person) -> Result<()> {
    if let Some(submitted) = moment_in(sheet, line, "Last modified (submission)")? {
        person.submitted = Some(submitted);
    }
    let due = moment_in(sheet, line, "Due date")?.map_or(DueDate::NotGiven, DueDate::At);
    let team_mates_due = person.due_date.replace(due.clone());
    if team_mates_due.is_some_and(|other| other != due) {
        person.doubt(Doubt::TeamsDueDatesDiffer);
    }
    if !columns.is_english && columns.teams.iter().any(|at| has_date(line.cell(*at))) {
        person.doubt(Doubt::DueDatesNotRead);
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

/// Takes out the rows that have no participant's number, and lists them as ignored.
fn ignore_rows_without_id(sheet: &mut Sheet, columns: &Columns, class: &mut People) {
    let has_no_id = |line: &mut Line| participant(line.cell(columns.identifier)).is_empty();
    let without_id: Vec<Line> = sheet.rows.extract_if(.., has_no_id).collect();
    for line in without_id {
        class.ignored.push(Ignored::row(sheet, &line, "it has no participant's number"));
    }
}

/// Takes from a row who the student is, and whether they have an extension.
fn read_person(matcher: &Matcher, line: &Line, person: &mut Person) {
    person.moodle.get_or_insert(matcher.id(line).to_owned());
    person.keys.extend(matcher.keys(line));
    if person.is_team {
        let name = line.cell(matcher.columns.name);
        let member = Person::new(&format!("{name}_{}", matcher.id(line)));
        person.members.push(Person { name: name.to_owned(), keys: matcher.keys(line), ..member });
    }
    if person.name.is_empty() {
        person.name = line.cell(matcher.columns.name).to_owned();
    }
    let status = line.cell(matcher.columns.status);
    if sheet::plain(status).contains("extension") || has_date(status) {
        person.has_extension = true;
    }
}

/// Flags each student who has a hand-in, and no row.
fn flag_missing_rows(class: &mut People, participants: &[Participant]) {
    let listed: BTreeSet<&String> = participants.iter().map(|participant| &participant.student).collect();
    for person in &mut class.all {
        if person.handin.is_some() && !listed.contains(&person.id) {
            person.concerns.push(Concern::NotInWorksheet);
        }
        // A team has each concern once, and not once for each member.
        person.concerns.sort_by_key(Concern::shown);
        person.concerns.dedup();
    }
}

/// Matches each row to a student, and adds what the row says to the class.
fn read_rows(
    sheet: &Sheet,
    columns: &Columns,
    needs_times: bool,
    class: &mut People,
) -> Result<Vec<Participant>> {
    let mut matcher = Matcher::new(sheet, columns, class);
    let rows: Vec<(&Line, usize)> =
        sheet.rows.iter().map(|line| (line, matcher.place(line, class))).collect();
    let with_work = rows.iter().filter(|(_, place)| class.all[*place].handin.is_some());
    let statuses = Statuses::of(with_work.map(|(line, _)| line.cell(columns.status)), columns.is_english);
    let word_for_locked = word_for_no(sheet.rows.iter().map(|line| line.cell(columns.can_be_changed)));
    let mut participants = Vec::new();
    for (line, place) in rows {
        let person = &mut class.all[place];
        read_person(&matcher, line, person);
        if person.handin.is_some()
            && let Some(state) = statuses.unless_submitted(line.cell(columns.status))
        {
            person.doubt(Doubt::StatusInMoodle(state.to_owned()));
        }
        if person.handin.is_none() && statuses.tells_of_work(line.cell(columns.status)) {
            person
                .concerns
                .push(Concern::MayHaveHandedIn("a submission in Moodle that the download lacks".to_owned()));
        }
        if Some(line.cell(columns.can_be_changed)) == word_for_locked {
            person.doubt(Doubt::LockedInMoodle);
        }
        if needs_times {
            read_times(sheet, columns, line, person)?;
        }
        let maximum = maximum_in(sheet, columns, line)?;
        participants.push(Participant { student: person.id.clone(), cells: line.cells.clone(), maximum });
        class.index(place);
    }
    flag_missing_rows(class, &participants);
    Ok(participants)
}

impl Worksheet {
    /// Reads the worksheet, and adds what it says to the class. Times are read only if they count.
    ///
    /// `grade` and `comment` are headers, in the language of whoever downloaded it.
    pub fn open(
        path: &Path,
        (grade, comment): (&str, &str),
        needs_times: bool,
        class: &mut People,
    ) -> Result<Worksheet> {
        let shown = path.display();
        let no_grade_column = || {
            Error::Usage(format!(
                "{shown} has no column `{grade}`; name its grade column with --grade-column"
            ))
        };
        let mut sheet = Sheet::open(path, &[grade, comment, "Identifier"])?.ok_or_else(no_grade_column)?;
        let grade_column = sheet.column(&[grade]).ok_or_else(no_grade_column)?;
        class.notes.extend(sheet.encoding_note());
        let columns = Columns::of(&sheet, grade_column);
        ignore_rows_without_id(&mut sheet, &columns, class);
        if sheet.rows.is_empty() {
            return Err(Error::Usage(format!(
                "{shown} has no participants; download Moodle's grading worksheet again"
            )));
        }
        let participants = read_rows(&sheet, &columns, needs_times, class)?;
        let comment_column = sheet.column(&[comment]);
        Ok(Worksheet {
            header: sheet.header,
            identifier_column: columns.identifier,
            grade_column,
            comment_column,
            participants,
        })
    }
}
