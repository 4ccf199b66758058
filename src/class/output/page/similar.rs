//! The groups and the pairs whose code is alike, as the page lists and shows them.

use super::highlights::{Highlight, Kind};
use super::work::Works;
use crate::class::gradebook::row::Row;
use crate::class::output::contents::ClassFiles;
use crate::class::similarity::blocks::Block;
use crate::class::similarity::pairs::StudentCode;
use crate::text::{counted, printable};
use serde::Serialize;

/// `Group` in `data.js`.
#[derive(Serialize)]
pub(super) struct ShownGroup {
    title: String,
    /// Places in the page's list of students.
    students: Vec<usize>,
    earlier: Vec<String>,
    /// The first member beside each of some others.
    comparisons: Vec<Vec<Side>>,
}

/// `Pair` in `data.js`.
#[derive(Serialize)]
pub(super) struct ShownPair {
    sides: Vec<Side>,
    percent: u32,
    runs: usize,
}

#[derive(Serialize)]
struct Side {
    name: String,
    work: usize,
}

/// `rows` are sorted by id.
pub(super) fn groups(page: &ClassFiles, rows: &[&Row], works: &mut Works) -> Vec<ShownGroup> {
    let mut shown = Vec::new();
    for (group, number) in page.comparison.groups.iter().zip(1..) {
        let mut who = counted(group.students.len(), "student");
        if !group.earlier.is_empty() {
            who += &format!(" and {} of an earlier class", group.earlier.len());
        }
        shown.push(ShownGroup {
            title: format!("Group {number}: {who} have {}", group.likeness.words()),
            students: group.students.iter().filter_map(|id| place_of(id, rows)).collect(),
            earlier: group.earlier.iter().map(|id| printable(id)).collect(),
            comparisons: group
                .pairs
                .iter()
                .map(|pair| sides(pair.sides, &pair.blocks, rows, works))
                .collect(),
        });
    }
    shown
}

fn sides(code: [&StudentCode; 2], blocks: &[Block], rows: &[&Row], works: &mut Works) -> Vec<Side> {
    let mut sides = Vec::new();
    for (side, code) in code.into_iter().enumerate() {
        let work = works.add_code(&code.sources, &numbered_blocks(blocks, side));
        sides.push(Side { name: name_of(code, rows), work });
    }
    sides
}

fn place_of(id: &str, rows: &[&Row]) -> Option<usize> {
    rows.binary_search_by_key(&id, |row| &row.person.id).ok()
}

pub(super) fn pairs(page: &ClassFiles, rows: &[&Row], works: &mut Works) -> Vec<ShownPair> {
    let mut shown = Vec::new();
    for pair in &page.comparison.pairs {
        let sides = sides(pair.sides, &pair.blocks, rows, works);
        shown.push(ShownPair { sides, percent: (pair.share * 100.0).round() as u32, runs: pair.shared_runs });
    }
    shown
}

fn numbered_blocks(blocks: &[Block], side: usize) -> Vec<Highlight> {
    let mut highlights = Vec::new();
    for (block, number) in blocks.iter().zip(1..) {
        let lines = &block.sides[side];
        highlights.push(Highlight {
            kind: Kind::Shared,
            file: lines.file.clone(),
            first: lines.first,
            last: lines.last,
            note: String::new(),
            block: number,
        });
    }
    highlights
}

/// The id, with the name if there is one. Gradescope's ids are only numbers.
fn name_of(code: &StudentCode, rows: &[&Row]) -> String {
    let id = &code.student;
    if code.is_earlier {
        return printable(&format!("{id} (earlier class)"));
    }
    let name = place_of(id, rows).map_or("", |at| &rows[at].person.name);
    if id.contains(name) {
        return printable(id);
    }
    printable(&format!("{name} ({id})"))
}
