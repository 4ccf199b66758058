//! The marks sheet, split into one sheet for each section.

use crate::class::gradebook::book::Gradebook;
use crate::class::gradebook::row::Row;
use crate::class::input::people::Person;
use crate::error::{AtPath, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// The sheets' folder, in the output folder.
pub(crate) const SECTIONS: &str = "sections";
const PREFIX: &str = "marks-";
const NO_SECTION: &str = "no-section";

/// One section's share of the marks sheet.
pub(super) struct SectionSheet<'a> {
    pub(super) name: String,
    pub(super) rows: Vec<&'a Row>,
}

/// The sheets that are in the results folder now, by their paths in it.
pub(super) fn present(out: &Path) -> Result<Vec<String>> {
    let folder = out.join(SECTIONS);
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut paths = Vec::new();
    for entry in std::fs::read_dir(&folder).reading(&folder)? {
        let entry = entry.reading(&folder)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.to_lowercase().starts_with(PREFIX) && name.to_lowercase().ends_with(".csv") {
            paths.push(format!("{SECTIONS}/{name}"));
        }
    }
    paths.sort();
    Ok(paths)
}

/// A sheet for each section, and one for the students who have none.
pub(super) fn split<'a>(book: &'a Gradebook) -> Vec<SectionSheet<'a>> {
    let mut sections = BTreeMap::<Option<String>, Vec<&Row>>::new();
    for row in book.rows.values() {
        sections.entry(row.person.section()).or_default().push(row);
    }
    let mut taken = BTreeSet::new();
    let mut sheets = Vec::new();
    for (section, rows) in sections {
        let name = file_name(section.as_deref().unwrap_or(NO_SECTION), &mut taken);
        sheets.push(SectionSheet { name, rows });
    }
    sheets
}

/// A name that any system allows, and that no other sheet has. It is made as a student's folder's name is.
fn file_name(section: &str, taken: &mut BTreeSet<String>) -> String {
    let mut named = Person::new(section);
    named.make_id_distinct(taken);
    format!("{PREFIX}{}.csv", named.id)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_section_gets_a_safe_name_of_its_own() {
        let mut taken = BTreeSet::new();
        assert_eq!(
            ["Mon 10:15", "mon 10/15", "../up", "..", "NUL"].map(|section| file_name(section, &mut taken)),
            ["marks-Mon 10_15.csv", "marks-mon 10_15~2.csv", "marks-_up.csv", "marks-_.csv", "marks-NUL.csv"]
        );
    }
}
