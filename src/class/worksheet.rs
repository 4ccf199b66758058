//! Moodle's offline grading worksheet: read for who is who, and given back with grades and comments in it.

use super::book::Book;
use super::concern::Concern;
use super::moment::Moment;
use super::people::{People, Person};
use super::sheet::{self, Line, Sheet};
use crate::error::{Error, Result};
use crate::text::rounded;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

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
        let identifier = sheet.column(&["Identifier"]).unwrap_or(0);
        // In every language the maximum follows the grade.
        let is_numeric =
            |at: &usize| sheet.rows.iter().any(|line| sheet::number(line.cell(*at), 10_000.0).is_ok());
        let maximum = sheet.column(&["Maximum grade"]).or(Some(grade + 1).filter(is_numeric));
        let time = sheet.column(&["Last modified (submission)"]).filter(|_| needs_times);
        sheet.rows.retain(|line| !participant(line.cell(identifier)).is_empty());
        let (name_column, status) =
            (sheet.column(&["Full name"]).unwrap_or(identifier + 1), sheet.column(&["Status"]));
        // A team's work comes under the team's name and id. The column of teams is known by its cells, in any language.
        let from_moodle = || class.all.iter().zip(0..).filter(|(person, _)| person.moodle.is_some());
        let names: BTreeMap<String, usize> =
            from_moodle().map(|(person, at)| (sheet::plain(&person.name), at)).collect();
        let team_of = |line: &Line| {
            (0..line.cells.len())
                .filter(|at| *at > name_column && *at < grade)
                .find_map(|at| names.get(&sheet::plain(line.cell(at))).copied())
        };
        let teams: BTreeSet<usize> = sheet.rows.iter().filter_map(team_of).collect();
        let mut known: BTreeMap<String, usize> = from_moodle()
            .filter(|(_, at)| !teams.contains(at))
            .filter_map(|(person, at)| Some((person.moodle.clone()?, at)))
            .collect();
        let (handed_in, mut rows) = (class.all.len(), Vec::new());
        for line in &sheet.rows {
            let id = participant(line.cell(identifier));
            let name = line.cell(name_column);
            let keys = sheet
                .columns(&["Email address", "ID number", "Username"])
                .into_iter()
                .map(|at| line.cell(at).to_owned());
            let keys: Vec<String> = keys.filter(|key| !key.is_empty()).collect();
            let at = team_of(line).unwrap_or_else(|| {
                *known.entry(id.to_owned()).or_insert_with(|| {
                    let mut by_key = keys
                        .iter()
                        .flat_map(|key| class.with_key(key))
                        .filter(|at| class.all[*at].moodle.is_none());
                    by_key.next().unwrap_or_else(|| class.add(Person::new(&format!("{name}_{id}"))))
                })
            });
            let person = &mut class.all[at];
            person.moodle.get_or_insert(id.to_owned());
            person.has_extension |= sheet::plain(line.cell(status)).contains("extension");
            if line.cell(sheet.column(&["Grade can be changed"])).eq_ignore_ascii_case("no") {
                person.concerns.push((Concern::NotInUpload, "it is locked in Moodle".to_owned()));
            }
            person.keys.extend(keys);
            if person.name.is_empty() {
                person.name = name.to_owned();
            }
            if !matches!(line.cell(time), "" | "-") {
                person.submitted =
                    Some(Moment::parse(line.cell(time)).map_err(|why| sheet.error(line, &why))?);
            }
            class.index(at);
            let most = sheet::number(line.cell(maximum), 10_000.0).map_err(|why| {
                sheet.error(line, &format!("the maximum grade {why}; a scale can't be filled in"))
            });
            let most = maximum.map(|_| most).transpose()?;
            rows.push((at, most));
        }
        if rows.is_empty() {
            return Err(Error::Usage(format!(
                "{} has no participants; download Moodle's grading worksheet again",
                path.display()
            )));
        }
        let listed: BTreeSet<usize> = rows.iter().map(|(at, _)| *at).collect();
        for at in (0..handed_in).filter(|at| !listed.contains(at)) {
            class.all[at].concerns.push((Concern::NotInUpload, "no row in the worksheet".to_owned()));
        }
        Ok(Worksheet { identifier, grade, comment: sheet.column(&[comment]), sheet, rows })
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
