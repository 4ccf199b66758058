//! Finds which block of one student's code matches which block of another's.

use super::chosen_names::Methods;
use super::code_words::{compared_items, run_hashes};
use crate::syntax::{self, Sources};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// Tokens in a fingerprint: about a line and a half.
pub(super) const RUN: usize = 12;
/// How many places of a repeated run are tried. It keeps the work small for code that repeats itself.
const MOST_TRIED: usize = 8;

/// Whole lines of one file, counted from 1.
#[derive(Debug, PartialEq)]
pub(crate) struct Lines {
    /// A key of the student's `sources`.
    pub(crate) file: String,
    pub(crate) first: usize,
    pub(crate) last: usize,
}

/// Code that both students of a pair have.
pub(crate) struct Block {
    /// Where it is, in the order of the pair's `sides`.
    pub(crate) sides: [Lines; 2],
}

/// [`RUN`] tokens in a row. No run crosses from one item to the next.
struct Run<'a> {
    hash: u64,
    file: &'a String,
    item: usize,
    bytes: Range<usize>,
}

fn runs_of<'a>(sources: &'a Sources, methods: &Methods) -> Vec<Run<'a>> {
    let mut runs = Vec::new();
    for (number, item) in compared_items(sources, methods).into_iter().enumerate() {
        for (hash, tokens) in run_hashes(&item.words, RUN).into_iter().zip(item.tokens.windows(RUN)) {
            let bytes = syntax::span(tokens[0].text_range().cover(tokens[RUN - 1].text_range()));
            runs.push(Run { hash, file: item.file, item: number, bytes });
        }
    }
    runs
}

/// How many runs the two lists start with alike, within one item, and up to the last one of `shared`.
fn matching_length(one: &[Run], other: &[Run], shared: &HashSet<u64>) -> usize {
    let mut length = 0;
    for (at, (left, right)) in one.iter().zip(other).enumerate() {
        if left.hash != right.hash || left.item != one[0].item || right.item != other[0].item {
            break;
        }
        if shared.contains(&left.hash) {
            length = at + 1;
        }
    }
    length
}

fn lines_of(runs: &[Run], sources: &Sources) -> Lines {
    let (first, last) = (&runs[0], &runs[runs.len() - 1]);
    let text = &sources[first.file];
    Lines {
        file: first.file.clone(),
        first: syntax::line_of(text, first.bytes.start),
        last: syntax::line_of(text, last.bytes.end),
    }
}

/// The blocks that the `shared` runs make, in the order of the first student's code.
pub(super) fn matching_blocks(
    one: &Sources,
    other: &Sources,
    shared: &HashSet<u64>,
    methods: &Methods,
) -> Vec<Block> {
    let (left, right) = (runs_of(one, methods), runs_of(other, methods));
    let mut places = HashMap::<u64, Vec<usize>>::new();
    for (place, run) in right.iter().enumerate() {
        if shared.contains(&run.hash) {
            places.entry(run.hash).or_default().push(place);
        }
    }
    let mut blocks = Vec::new();
    let mut at = 0;
    while at < left.len() {
        let Some(starts) = places.get(&left[at].hash) else {
            at += 1;
            continue;
        };
        let length_from = |start: usize| matching_length(&left[at..], &right[start..], shared);
        let tried = starts.iter().copied().take(MOST_TRIED);
        let start = tried.max_by_key(|&start| length_from(start)).unwrap_or(starts[0]);
        let length = length_from(start);
        let sides = [lines_of(&left[at..at + length], one), lines_of(&right[start..start + length], other)];
        blocks.push(Block { sides });
        at += length;
    }
    blocks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_is_matched_with_its_copy_wherever_that_is() {
        let sum = "fn sum(v: &[u32]) -> u32 {\n    v.iter().map(|n| n * 2).sum()\n}\n";
        let odd = "fn odd(n: u32) -> bool {\n    let rest = n % 2;\n    rest == 1\n}\n";
        let one = Sources::from([("a.rs".to_owned(), format!("{sum}{odd}"))]);
        let other = Sources::from([("b.rs".to_owned(), format!("{odd}\n{sum}"))]);
        let shared = runs_of(&one, &Methods::default()).iter().map(|run| run.hash).collect();
        let blocks = matching_blocks(&one, &other, &shared, &Methods::default());
        let lines: Vec<_> = blocks.iter().flat_map(|it| &it.sides).map(|it| (it.first, it.last)).collect();
        assert_eq!(lines, [(1, 2), (6, 7), (4, 6), (1, 3)]);
    }
}
