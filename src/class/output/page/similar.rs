//! The groups and the pairs whose code is alike, as the page lists and shows them.

use super::ClassPage;
use super::highlights::{Highlight, Kind};
use super::work::Works;
use crate::class::gradebook::row::Row;
use crate::class::output::blocks::Block;
use crate::class::output::groups::Group;
use crate::class::output::similarity::{Pair, StudentCode};
use crate::text::{counted, printable};
use serde::Serialize;

/// `Group` in `data.js`.
#[derive(Serialize)]
pub(super) struct ShownGroup {
    title: String,
    /// Places in the page's list of students.
    students: Vec<usize>,
    earlier: Vec<String>,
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
pub(super) fn groups(groups: &[Group], rows: &[&Row]) -> Vec<ShownGroup> {
    let mut shown = Vec::new();
    for (group, number) in groups.iter().zip(1..) {
        let mut who = counted(group.students.len(), "student");
        if !group.earlier.is_empty() {
            who += &format!(" and {} of an earlier class", group.earlier.len());
        }
        shown.push(ShownGroup {
            title: format!("Group {number}: {who} have {}", group.likeness.words()),
            students: group.students.iter().filter_map(|id| place_of(id, rows)).collect(),
            earlier: group.earlier.iter().map(|id| printable(id)).collect(),
        });
    }
    shown
}

fn place_of(id: &str, rows: &[&Row]) -> Option<usize> {
    rows.binary_search_by_key(&id, |row| &row.person.id).ok()
}

pub(super) fn pairs(page: &ClassPage, rows: &[&Row], works: &mut Works) -> Vec<ShownPair> {
    let mut shown = Vec::new();
    for (at, pair) in page.pairs.iter().enumerate() {
        let mut sides = Vec::new();
        for (side, (code, _)) in pair.sides.iter().enumerate() {
            let highlights = match page.blocks.get(at) {
                Some(blocks) => numbered_blocks(blocks, side),
                None => shared_lines(pair, side),
            };
            sides.push(Side { name: name_of(code, rows), work: works.add_code(code.sources, &highlights) });
        }
        shown.push(ShownPair { sides, percent: (pair.share * 100.0).round() as u32, runs: pair.shared_runs });
    }
    shown
}

fn numbered_blocks(blocks: &[Block], side: usize) -> Vec<Highlight> {
    let mut highlights = Vec::new();
    for (block, number) in blocks.iter().zip(1..) {
        let lines = &block.sides[side];
        highlights.push(shared(&lines.file, lines.first, lines.last, number));
    }
    highlights
}

/// For a pair that came without its blocks. All its shared lines are one block.
fn shared_lines(pair: &Pair, side: usize) -> Vec<Highlight> {
    let (_, files) = &pair.sides[side];
    let mut highlights = Vec::new();
    for (file, lines) in files {
        highlights.extend(lines.iter().map(|&line| shared(file, line, line, 1)));
    }
    highlights
}

fn shared(file: &str, first: usize, last: usize, block: usize) -> Highlight {
    Highlight { kind: Kind::Shared, file: file.to_owned(), first, last, note: String::new(), block }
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
