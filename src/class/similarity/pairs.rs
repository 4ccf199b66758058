//! Finds pairs of submissions that share unusual runs of tokens, whatever their names, layout and order.

use super::blocks::{Block, RUN, matching_blocks};
use super::chosen_names::Methods;
use super::code_words::{ComparedItem, compared_items, run_hashes};
use crate::syntax::Sources;
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap, HashSet};

/// A run is common, and left out, when a fifth of the class has it, but always from 41 up and never under 5.
const COMMON_SHARE: usize = 5;
const MOST_HOLDERS: std::ops::RangeInclusive<usize> = 4..=40;
const FEWEST_SHARED: usize = 15;
const LEAST_SHARE: f64 = 0.25;
pub(super) const MOST_PAIRS: usize = 50;

/// One student's code, to compare with the others'.
pub struct StudentCode {
    pub student: String,
    /// The members of a team have one hand-in, and are no pair.
    pub handin: String,
    pub is_earlier: bool,
    pub sources: Sources,
}

/// Two students whose code is alike.
pub struct Pair<'a> {
    pub sides: [&'a StudentCode; 2],
    pub(crate) blocks: Vec<Block>,
    /// The shared part of their unusual code, from 0 to 1.
    pub share: f64,
    pub shared_runs: usize,
}

/// The hash of each run in the code, sorted.
pub(super) fn fingerprints(items: &[ComparedItem]) -> Vec<u64> {
    let mut runs = Vec::new();
    for item in items {
        runs.extend(run_hashes(&item.words, RUN));
    }
    runs.sort_unstable();
    runs.dedup();
    runs
}

/// Two students, by their places in the list, and how much code they share.
pub(super) struct Overlap {
    pub(super) first: usize,
    pub(super) second: usize,
    shared_runs: usize,
    /// The geometric mean of their numbers of unusual runs.
    size: f64,
}

impl Overlap {
    fn is_large(&self) -> bool {
        self.shared_runs >= FEWEST_SHARED && self.shared_runs as f64 >= LEAST_SHARE * self.size
    }

    fn share(&self) -> f64 {
        self.shared_runs as f64 / self.size
    }
}

/// The runs that are neither in the skeleton nor common in the class.
struct UnusualRuns {
    /// Each student's runs, sorted.
    by_student: Vec<Vec<u64>>,
    /// The students who have each run.
    holders: HashMap<u64, Vec<u32>>,
}

impl UnusualRuns {
    fn of(mut by_student: Vec<Vec<u64>>, skeleton: &Sources, methods: &Methods) -> UnusualRuns {
        let mut holders = HashMap::<u64, Vec<u32>>::new();
        for (runs, student) in by_student.iter().zip(0..) {
            for run in runs {
                holders.entry(*run).or_default().push(student);
            }
        }
        let given = fingerprints(&compared_items(skeleton, methods));
        let most_holders =
            (by_student.len() / COMMON_SHARE).clamp(*MOST_HOLDERS.start(), *MOST_HOLDERS.end());
        holders.retain(|run, students| students.len() <= most_holders && given.binary_search(run).is_err());
        for runs in &mut by_student {
            runs.retain(|run| holders.contains_key(run));
        }
        UnusualRuns { by_student, holders }
    }

    /// What this student shares with each student who comes later in the list.
    fn overlaps_of(&self, first: usize) -> Vec<Overlap> {
        let mut counts = BTreeMap::<usize, usize>::new();
        for run in &self.by_student[first] {
            for &second in &self.holders[run] {
                if second as usize > first {
                    *counts.entry(second as usize).or_default() += 1;
                }
            }
        }
        let mut overlaps = Vec::new();
        for (second, shared_runs) in counts {
            let size = (self.by_student[first].len() as f64 * self.by_student[second].len() as f64).sqrt();
            overlaps.push(Overlap { first, second, shared_runs, size });
        }
        overlaps
    }

    fn shared(&self, overlap: &Overlap) -> HashSet<u64> {
        let first = self.by_student[overlap.first].iter().copied();
        first.filter(|run| self.by_student[overlap.second].binary_search(run).is_ok()).collect()
    }
}

/// Whether it matters if the two are alike. It does not within a team, or within earlier classes.
fn may_be_a_pair(one: &StudentCode, other: &StudentCode) -> bool {
    if one.is_earlier && other.is_earlier {
        return false;
    }
    one.is_earlier || other.is_earlier || one.handin != other.handin
}

/// Every two students of a class who share much unusual code.
pub(super) struct Overlaps<'a> {
    class: &'a [StudentCode],
    runs: UnusualRuns,
    pub(super) methods: Methods,
    /// The highest share first.
    pub(super) ranked: Vec<Overlap>,
}

impl<'a> Overlaps<'a> {
    /// `runs` has each student's [`fingerprints`].
    pub(super) fn of(
        class: &'a [StudentCode],
        runs: Vec<Vec<u64>>,
        skeleton: &Sources,
        methods: Methods,
    ) -> Overlaps<'a> {
        let runs = UnusualRuns::of(runs, skeleton, &methods);
        let mut ranked: Vec<Overlap> = (0..class.len())
            .into_par_iter()
            .flat_map_iter(|student| runs.overlaps_of(student))
            .filter(|overlap| {
                overlap.is_large() && may_be_a_pair(&class[overlap.first], &class[overlap.second])
            })
            .collect();
        ranked.sort_by(|one, other| {
            other.share().total_cmp(&one.share()).then(other.shared_runs.cmp(&one.shared_runs))
        });
        Overlaps { class, runs, methods, ranked }
    }

    pub(super) fn pair(&self, overlap: &Overlap) -> Pair<'a> {
        let sides = [&self.class[overlap.first], &self.class[overlap.second]];
        let blocks =
            matching_blocks(&sides[0].sources, &sides[1].sources, &self.runs.shared(overlap), &self.methods);
        Pair { sides, blocks, share: overlap.share(), shared_runs: overlap.shared_runs }
    }
}
