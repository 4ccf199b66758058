//! The cells and totals of the joined table. A score that is not known is never a zero.

use super::identity::{self, Student};
use super::results::{Results, TermEntry};
use super::total::{Score, Worth, highest_total, total};
use crate::class::people::person::Person;
use crate::class::store::summary::ScoreState;
use crate::error::{Error, Result};
use crate::text::{counted, joined};
use std::collections::{BTreeMap, BTreeSet};

/// What a column's points are multiplied by in the total.
#[derive(Clone)]
pub(crate) struct Weight {
    /// The column's name, or its folder.
    column: String,
    factor: f64,
}

impl std::str::FromStr for Weight {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Weight, Self::Err> {
        const ADVICE: &str = "write a kata and a number from 0 to 1000, as in ID=0.5";
        let (column, factor) = text.rsplit_once('=').ok_or(ADVICE)?;
        match factor.trim().parse() {
            Ok(factor) if (0.0..=1000.0).contains(&factor) => {
                Ok(Weight { column: column.trim().to_owned(), factor })
            }
            _ => Err(ADVICE),
        }
    }
}

/// How the total is made. `kata gradebook --help` describes each field.
pub(crate) struct Policy<'a> {
    pub(crate) weights: &'a [Weight],
    pub(crate) drop_lowest: usize,
    pub(crate) missing_as_zero: bool,
}

/// One student's result in one folder.
#[derive(Debug, PartialEq)]
pub(crate) enum Cell {
    Final(f64),
    Excused,
    /// They handed in nothing, or the folder has no row for them. It says which.
    Missing(&'static str),
    /// There is work, or there may be, and it has no final score. It says why.
    Open(String),
}

/// One student's line.
pub(crate) struct TermRow {
    pub(crate) id: String,
    pub(super) name: String,
    pub(super) section: String,
    pub(crate) canvas: Option<String>,
    pub(super) shares_canvas_id: bool,
    pub(crate) cells: Vec<Cell>,
    /// What is written in each cell.
    pub(super) scores: Vec<Score>,
    pub(crate) total: Score,
}

/// The joined table, sorted by the students' ids.
pub(crate) struct Table<'a> {
    pub(super) folders: &'a [Results],
    pub(crate) columns: Vec<String>,
    pub(crate) rows: Vec<TermRow>,
    /// The total of a student with full marks.
    pub(super) highest_total: f64,
}

impl<'a> Table<'a> {
    pub(crate) fn new(folders: &'a [Results], policy: &Policy) -> Result<Table<'a>> {
        let mut entries = folders.iter().flat_map(|results| &results.entries);
        let has_excuse = entries.any(|entry| entry.student.state == ScoreState::Excused);
        let worth = worth(folders, policy.weights, has_excuse || policy.drop_lowest > 0)?;
        let counting = worth.iter().filter(|column| column.weighted_max() > 0.0).count();
        if policy.drop_lowest > 0 && policy.drop_lowest >= counting {
            return Err(Error::Usage(format!(
                "--drop-lowest {} leaves nothing of {}; give a smaller number",
                policy.drop_lowest,
                counted(counting, "score")
            )));
        }
        let class = Class::of(folders);
        let mut canvas_holders = BTreeMap::<Option<String>, usize>::new();
        for student in &class.students {
            *canvas_holders.entry(student.canvas_ids().pop_first()).or_default() += 1;
        }
        let mut rows = Vec::new();
        for (at, student) in class.students.iter().enumerate() {
            let cells = class.cells(at);
            let scores: Vec<Score> = cells.iter().map(|cell| cell.score(policy)).collect();
            let latest_first = || student.entries.values().rev().map(|entry| &entry.student);
            let canvas = student.canvas_ids().pop_first();
            rows.push(TermRow {
                id: class.ids[at].clone(),
                name: latest_first()
                    .map(|it| it.name.clone())
                    .find(|name| !name.is_empty())
                    .unwrap_or_default(),
                section: latest_first().find_map(|it| it.section.clone()).unwrap_or_default(),
                shares_canvas_id: canvas_holders[&canvas] > 1,
                canvas,
                total: total(&scores, &worth, policy.drop_lowest),
                cells,
                scores,
            });
        }
        rows.sort_by(|a, b| a.id.cmp(&b.id));
        let columns = folders.iter().map(|results| results.column.clone()).collect();
        Ok(Table { folders, columns, rows, highest_total: highest_total(&worth, policy.drop_lowest) })
    }
}

impl Cell {
    fn score(&self, policy: &Policy) -> Score {
        match self {
            Cell::Final(points) => Score::Points(*points),
            Cell::Excused => Score::Excused,
            Cell::Missing(_) if policy.missing_as_zero => Score::Points(0.0),
            Cell::Missing(_) | Cell::Open(_) => Score::Unknown,
        }
    }

    fn of(entry: &TermEntry) -> Cell {
        if let Some(why) = &entry.held {
            return Cell::Open(why.clone());
        }
        let why = match (entry.student.state, entry.score) {
            (ScoreState::Final, Some(score)) => return Cell::Final(score),
            (ScoreState::Excused, _) => return Cell::Excused,
            (ScoreState::NothingHandedIn, _) => return Cell::Missing("handed in nothing"),
            (ScoreState::Final | ScoreState::Waits, _) => "waits for marks, or is in doubt",
            (ScoreState::GraderFailed, _) => "the grader failed; run `kata regrade` on that folder",
            (ScoreState::NothingToGrade, _) => "the hand-in has nothing to grade; enter an override",
            (ScoreState::MayHaveHandedIn, _) => "no hand-in was found, but there may be one; see grades.csv",
        };
        Cell::Open(why.to_owned())
    }
}

/// The students of all folders.
struct Class<'a> {
    /// For each folder, whether any of its rows is a team's.
    has_teams: Vec<bool>,
    students: Vec<Student<'a>>,
    /// For each student, an id that no other has.
    ids: Vec<String>,
    /// For each student, the others who might be the same person.
    lookalikes: Vec<BTreeSet<usize>>,
}

impl<'a> Class<'a> {
    fn of(folders: &'a [Results]) -> Class<'a> {
        let students = identity::students(folders);
        let mut taken = BTreeSet::new();
        let mut ids = Vec::new();
        let mut alike = BTreeMap::<String, Vec<usize>>::new();
        for (at, student) in students.iter().enumerate() {
            let first_id = student.entries.values().next().map(|entry| entry.id.clone());
            let mut person = Person { id: first_id.unwrap_or_default(), ..Person::default() };
            person.make_id_distinct(&mut taken);
            ids.push(person.id);
            for likeness in student.likenesses() {
                alike.entry(likeness).or_default().push(at);
            }
        }
        let mut lookalikes = vec![BTreeSet::new(); students.len()];
        for group in alike.values() {
            for &at in group {
                lookalikes[at].extend(group.iter().filter(|other| students[at].could_be(&students[**other])));
            }
        }
        let has_teams =
            folders.iter().map(|it| it.entries.iter().any(|entry| entry.student.is_team)).collect();
        Class { has_teams, students, ids, lookalikes }
    }

    /// The student's cell in each folder.
    fn cells(&self, student: usize) -> Vec<Cell> {
        let entries = &self.students[student].entries;
        let is_team = entries.values().any(|entry| entry.student.is_team);
        let mut lookalike_in = BTreeMap::new();
        for &other in &self.lookalikes[student] {
            for folder in self.students[other].entries.keys() {
                lookalike_in.entry(folder).or_insert(&self.ids[other]);
            }
        }
        let cell = |(folder, has_teams): (usize, &bool)| {
            if let Some(entry) = entries.get(&folder) {
                Cell::of(entry)
            } else if let Some(other) = lookalike_in.get(&folder) {
                Cell::Open(format!(
                    "{other} may be the same student; grade each folder with the same --roster, or with its --worksheet"
                ))
            } else if is_team || *has_teams {
                Cell::Open("not in that folder, and it is not known who is in its teams".to_owned())
            } else {
                Cell::Missing("not in that folder")
            }
        };
        self.has_teams.iter().enumerate().map(cell).collect()
    }
}

/// The weight of each folder. It is 1 unless one is given.
fn factors(folders: &[Results], weights: &[Weight]) -> Result<Vec<f64>> {
    let mut factors = vec![None; folders.len()];
    for Weight { column, factor } in weights {
        let path = dunce::canonicalize(column).ok();
        let by_column = folders.iter().position(|results| results.column == *column);
        let by_folder = folders.iter().position(|results| Some(&results.folder) == path.as_ref());
        let Some(at) = by_column.or(by_folder) else {
            return Err(Error::Usage(format!(
                "--weight names `{column}`, which is no column or folder; the columns are {}",
                joined(folders.iter().map(|results| &results.column), ", ")
            )));
        };
        if factors[at].is_some() {
            return Err(Error::Usage(format!("{} has two weights; keep one", folders[at].column)));
        }
        factors[at] = Some(*factor);
    }
    Ok(factors.into_iter().map(|factor| factor.unwrap_or(1.0)).collect())
}

/// How each folder counts in the total. `needs_maxima` says whether anything is scaled.
fn worth(folders: &[Results], weights: &[Weight], needs_maxima: bool) -> Result<Vec<Worth>> {
    let mut all = Vec::new();
    for (results, factor) in folders.iter().zip(factors(folders, weights)?) {
        if needs_maxima && factor > 0.0 {
            results.require_max()?;
        }
        all.push(Worth { factor, max: results.max.unwrap_or_default() });
    }
    Ok(all)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::class::store::summary::StudentSummary;

    /// A final row, from `id|name|key|Canvas id|score`.
    fn entry(text: &str) -> TermEntry {
        let cells: Vec<&str> = text.split('|').collect();
        let given = |at: usize| Some(cells[at].to_owned()).filter(|cell| !cell.is_empty());
        let student = StudentSummary {
            name: cells[1].to_owned(),
            keys: given(2).into_iter().collect(),
            canvas: given(3),
            ..StudentSummary::new(ScoreState::Final)
        };
        TermEntry { id: cells[0].to_owned(), score: cells[4].parse().ok(), student, held: None }
    }

    /// Each student's total, where missing work counts as 0.
    fn totals(folders: &[&[&str]]) -> Vec<String> {
        let results = |rows: &&[&str]| Results {
            folder: Default::default(),
            column: String::new(),
            kata: String::new(),
            only: Vec::new(),
            max: Some(10.0),
            canvas_column: None,
            points_possible: Default::default(),
            entries: rows.iter().map(|row| entry(row)).collect(),
            warnings: Vec::new(),
        };
        let folders: Vec<Results> = folders.iter().map(results).collect();
        let table = Table::new(&folders, &Policy { weights: &[], drop_lowest: 0, missing_as_zero: true });
        let shown = |row: &TermRow| {
            format!("{} {}", row.id, row.total.points().map_or("?".into(), |it| it.to_string()))
        };
        table.unwrap().rows.iter().map(shown).collect()
    }

    #[test]
    fn rows_are_joined_by_id_canvas_number_address_or_login() {
        assert_eq!(totals(&[&["s1||||1", "s2||||4"], &["S1||||2"]]), ["s1 3", "s2 4"]);
        assert_eq!(totals(&[&["old_11|old||11|1"], &["new_11|new||11|2"]]), ["old_11 3"]);
        assert_eq!(totals(&[&["One_5|One|a@x||1"], &["One_9|One|A@x||2"]]), ["One_5 3"]);
        assert_eq!(totals(&[&["s1||||1"], &["a_11|a||11|2"], &["11|a|s1|11|4"]]), ["s1 7"]);
    }

    #[test]
    fn rows_that_only_look_alike_are_neither_joined_nor_given_a_zero() {
        assert_eq!(totals(&[&["One_5|One|||1"], &["One_9|One|||2"]]), ["One_5 ?", "One_9 ?"]);
        assert_eq!(totals(&[&["007||||1"], &["7||||2"]]), ["007 ?", "7 ?"]);
        assert_eq!(totals(&[&["a1-amy||||1"], &["a2-amy-1||||2"]]), ["a1-amy ?", "a2-amy-1 ?"]);
        assert_eq!(totals(&[&["s1|One|||1"], &["s1|Two|||2"]]), ["s1 ?", "s1~2 ?"]);
        assert_eq!(totals(&[&["s1~a||s1||1", "s1~b||s1||2"], &["s1||||4"]]), ["s1 ?", "s1~a ?", "s1~b ?"]);
    }

    #[test]
    fn different_people_with_one_name_or_number_stay_apart() {
        assert_eq!(totals(&[&["One_5|One|||1"], &["Two_5|Two|||2"]]), ["One_5 1", "Two_5 2"]);
        assert_eq!(totals(&[&["a_11|a||11|1"], &["a_12|a||12|2"]]), ["a_11 1", "a_12 2"]);
        assert_eq!(totals(&[&["007||||1", "7||||2"], &["7||||4"]]), ["007 1", "7 6"]);
    }

    #[test]
    fn work_without_a_final_score_is_never_a_zero() {
        use ScoreState::*;
        let policy = Policy { weights: &[], drop_lowest: 0, missing_as_zero: true };
        let points = |state| {
            let entry = TermEntry { student: StudentSummary::new(state), ..entry("s1||||5") };
            Cell::of(&entry).score(&policy).points()
        };
        assert_eq!([Waits, GraderFailed, NothingToGrade, MayHaveHandedIn].map(points), [None; 4]);
        assert_eq!([Final, NothingHandedIn].map(points), [Some(5.0), Some(0.0)]);
    }
}
