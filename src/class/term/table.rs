//! The cells and totals of the joined table. A score that is not known is never a zero.

use super::entry::Entry;
use super::identity::{self, Student};
use super::results::Results;
use crate::class::input::people::Person;
use crate::class::output::summary::ScoreState;
use crate::error::{Error, Result};
use crate::text::{counted, joined, rounded};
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
    pub(crate) cells: Vec<Cell>,
    /// The number in each cell.
    pub(super) points: Vec<Option<f64>>,
    pub(crate) total: Option<f64>,
}

/// The joined table, sorted by the students' ids.
pub(crate) struct Table {
    pub(crate) columns: Vec<String>,
    pub(super) canvas_columns: Vec<String>,
    pub(crate) rows: Vec<TermRow>,
}

impl Table {
    pub(crate) fn new(folders: &[Results], policy: &Policy) -> Result<Table> {
        let factors = factors(folders, policy.weights)?;
        let counting = factors.iter().filter(|factor| **factor > 0.0).count();
        if policy.drop_lowest > 0 && policy.drop_lowest >= counting {
            return Err(Error::Usage(format!(
                "--drop-lowest {} leaves nothing of {}; give a smaller number",
                policy.drop_lowest,
                counted(counting, "score")
            )));
        }
        let class = Class::of(folders);
        let mut rows = Vec::new();
        for (at, student) in class.students.iter().enumerate() {
            let cells: Vec<Cell> = (0..folders.len()).map(|folder| class.cell(at, folder)).collect();
            let points: Vec<Option<f64>> = cells.iter().map(|cell| cell.points(policy)).collect();
            let latest_first = || student.entries.values().rev().map(|entry| &entry.student);
            rows.push(TermRow {
                id: class.ids[at].clone(),
                name: latest_first()
                    .map(|it| it.name.clone())
                    .find(|name| !name.is_empty())
                    .unwrap_or_default(),
                section: latest_first().find_map(|it| it.section.clone()).unwrap_or_default(),
                canvas: student.canvas_ids().pop_first(),
                total: total(&points, &factors, policy.drop_lowest),
                cells,
                points,
            });
        }
        rows.sort_by(|a, b| a.id.cmp(&b.id));
        let columns = folders.iter().map(|results| results.column.clone()).collect();
        let canvas_columns = folders.iter().map(|it| it.canvas_column.as_ref().unwrap_or(&it.column).clone());
        Ok(Table { columns, canvas_columns: canvas_columns.collect(), rows })
    }
}

impl Cell {
    fn points(&self, policy: &Policy) -> Option<f64> {
        match self {
            Cell::Final(points) => Some(*points),
            Cell::Missing(_) if policy.missing_as_zero => Some(0.0),
            Cell::Missing(_) | Cell::Open(_) => None,
        }
    }

    fn of(entry: &Entry) -> Cell {
        if let Some(why) = &entry.held {
            return Cell::Open(why.clone());
        }
        let why = match (entry.student.state, entry.score) {
            (ScoreState::Final, Some(score)) => return Cell::Final(score),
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
    folders: &'a [Results],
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
        Class { folders, students, ids, lookalikes }
    }

    fn cell(&self, student: usize, folder: usize) -> Cell {
        if let Some(entry) = self.students[student].entries.get(&folder) {
            return Cell::of(entry);
        }
        let mut lookalikes = self.lookalikes[student].iter();
        if let Some(other) = lookalikes.find(|other| self.students[**other].entries.contains_key(&folder)) {
            return Cell::Open(format!(
                "{} may be the same student; grade each folder with the same --roster, or with its --worksheet",
                self.ids[*other]
            ));
        }
        let is_team = self.students[student].entries.values().any(|entry| entry.student.is_team);
        if is_team || self.folders[folder].entries.iter().any(|entry| entry.student.is_team) {
            return Cell::Open("not in that folder, and teams are not matched to their members".to_owned());
        }
        Cell::Missing("not in that folder")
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

/// The sum of the weighted points, without the lowest of them. A column of weight 0 plays no part.
fn total(points: &[Option<f64>], factors: &[f64], drop_lowest: usize) -> Option<f64> {
    let mut weighted = Vec::new();
    for (points, factor) in points.iter().zip(factors) {
        if *factor > 0.0 {
            weighted.push((*points)? * factor);
        }
    }
    weighted.sort_by(f64::total_cmp);
    Some(rounded(weighted.iter().skip(drop_lowest).sum()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::class::output::summary::StudentSummary;

    /// A final row, from `id|name|key|Canvas id|score`.
    fn entry(text: &str) -> Entry {
        let cells: Vec<&str> = text.split('|').collect();
        let given = |at: usize| Some(cells[at].to_owned()).filter(|cell| !cell.is_empty());
        let student = StudentSummary {
            name: cells[1].to_owned(),
            keys: given(2).into_iter().collect(),
            canvas: given(3),
            ..StudentSummary::new(ScoreState::Final)
        };
        Entry { id: cells[0].to_owned(), score: cells[4].parse().ok(), student, held: None }
    }

    /// Each student's total, where missing work counts as 0.
    fn totals(folders: &[&[&str]]) -> Vec<String> {
        let results = |rows: &&[&str]| Results {
            folder: Default::default(),
            column: String::new(),
            kata: String::new(),
            only: Vec::new(),
            canvas_column: None,
            entries: rows.iter().map(|row| entry(row)).collect(),
            warnings: Vec::new(),
        };
        let folders: Vec<Results> = folders.iter().map(results).collect();
        let table = Table::new(&folders, &Policy { weights: &[], drop_lowest: 0, missing_as_zero: true });
        let shown =
            |row: &TermRow| format!("{} {}", row.id, row.total.map_or("?".into(), |it| it.to_string()));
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
            let entry = Entry { student: StudentSummary::new(state), ..entry("s1||||5") };
            Cell::of(&entry).points(&policy)
        };
        assert_eq!([Waits, GraderFailed, NothingToGrade, MayHaveHandedIn].map(points), [None; 4]);
        assert_eq!([Final, NothingHandedIn].map(points), [Some(5.0), Some(0.0)]);
    }

    #[test]
    fn the_total_drops_the_lowest_weighted_points_and_never_an_unknown_score() {
        let points = [Some(10.0), Some(6.0), Some(8.0)];
        assert_eq!(total(&points, &[1.0, 1.0, 1.0], 0), Some(24.0));
        assert_eq!(total(&points, &[1.0, 2.0, 1.0], 1), Some(22.0));
        assert_eq!(total(&points, &[1.0, 0.0, 1.0], 1), Some(10.0));
        assert_eq!(total(&[Some(10.0), None], &[1.0, 1.0], 1), None);
    }
}
