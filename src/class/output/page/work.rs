//! The code and the reports in the page. Work that many students share is there once.

use super::highlights::{Blame, Highlight, Spot, best_spot};
use crate::class::gradebook::row::Row;
use crate::course::Kata;
use crate::report::terminal;
use crate::syntax::Sources;
use crate::text::printable;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

const REPORT_WIDTH: usize = 72;

/// `Work` in `data.js`.
#[derive(Default, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Work {
    report: String,
    files: Vec<Listing>,
    /// The line that the view opens on.
    start: Option<Spot>,
}

/// `Listing` in `data.js`.
#[derive(PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
struct Listing {
    name: String,
    lines: Vec<String>,
    exact: BTreeMap<usize, String>,
    is_untouched: bool,
    highlights: Vec<Highlight>,
}

/// Numbers each different piece of work.
pub(super) struct Works<'a> {
    kata: &'a Kata,
    skeleton: Sources,
    numbers: HashMap<Work, usize>,
}

impl<'a> Works<'a> {
    pub(super) fn new(kata: &'a Kata) -> Works<'a> {
        Works { kata, skeleton: kata.skeleton.clone(), numbers: HashMap::new() }
    }

    /// Adds a student's code and report, and returns their number.
    pub(super) fn add_handin(&mut self, row: &Row, blames: &[Blame]) -> usize {
        let Some(graded) = row.graded() else { return self.add(Work::default()) };
        let view = terminal::View { width: REPORT_WIDTH, ..terminal::View::full() };
        let highlights: Vec<Highlight> = blames.iter().map(|blame| blame.highlight.clone()).collect();
        let first_part = blames.iter().map(|blame| blame.part).min_by_key(|part| part.extra);
        let start =
            first_part.and_then(|part| best_spot(blames.iter().filter(|blame| blame.part.id == part.id)));
        let files = self.listings(&graded.sources, &highlights);
        self.add(Work { report: terminal::plain(&graded.grade, &view), files, start })
    }

    /// Adds one side of a pair, and returns its number.
    pub(super) fn add_code(&mut self, sources: &Sources, highlights: &[Highlight]) -> usize {
        self.add(Work { files: self.listings(sources, highlights), ..Work::default() })
    }

    fn add(&mut self, work: Work) -> usize {
        let next = self.numbers.len();
        *self.numbers.entry(work).or_insert(next)
    }

    /// In the order of their numbers.
    pub(super) fn all(&self) -> Vec<&Work> {
        let mut all: Vec<(&Work, &usize)> = self.numbers.iter().collect();
        all.sort_by_key(|(_, number)| **number);
        all.into_iter().map(|(work, _)| work).collect()
    }

    fn listings(&self, sources: &Sources, highlights: &[Highlight]) -> Vec<Listing> {
        let mut files: Vec<Listing> =
            sources.iter().map(|(name, text)| self.listing(name, text, highlights)).collect();
        // Files in a folder keep the order of their tree.
        if self.kata.code_folder.is_empty() {
            files.sort_by_key(|file| (file.is_untouched, Reverse(file.lines.len())));
        }
        files
    }

    fn listing(&self, name: &str, text: &str, highlights: &[Highlight]) -> Listing {
        let mut lines = Vec::new();
        let mut exact = BTreeMap::new();
        for (line, number) in text.lines().zip(1..) {
            let shown = printable(line);
            if shown != line {
                exact.insert(number, line.to_owned());
            }
            lines.push(shown);
        }
        let is_untouched =
            self.skeleton.get(name).is_some_and(|given| given.split_whitespace().eq(text.split_whitespace()));
        let highlights = highlights.iter().filter(|highlight| highlight.file == name).cloned().collect();
        Listing { name: name.to_owned(), lines, exact, is_untouched, highlights }
    }
}
