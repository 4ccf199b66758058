//! Finds pairs of submissions that share unusual runs of tokens, whatever their names, layout and order.

use crate::course::package::SOURCE_FOLDER;
use crate::error::Result;
use crate::syntax::{self, Sources};
use ra_ap_syntax::{SyntaxKind, SyntaxNode, SyntaxToken, T};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

/// Tokens in a fingerprint: about a line and a half.
const RUN: usize = 12;
/// A run is common, and left out, when a fifth of the class has it, but always from 41 up and never under 5.
const COMMON_SHARE: usize = 5;
const MOST_HOLDERS: std::ops::RangeInclusive<usize> = 4..=40;
const FEWEST_SHARED: usize = 15;
const LEAST_SHARE: f64 = 0.25;
/// Added to the divisor when ranking, so that a little code in common ranks below a lot.
const DOUBT: f64 = 40.0;
const MOST_PAIRS: usize = 50;
const ITEMS: [SyntaxKind; 6] = [
    SyntaxKind::MACRO_RULES,
    SyntaxKind::FN,
    SyntaxKind::CONST,
    SyntaxKind::STATIC,
    SyntaxKind::STRUCT,
    SyntaxKind::ENUM,
];

/// One student's code, to compare with the others'.
pub struct StudentCode<'a> {
    pub student: String,
    /// The members of a group have one hand-in, and are no pair.
    pub handin: String,
    pub is_earlier: bool,
    pub sources: &'a Sources,
}

/// Two students whose code is alike.
pub struct Pair<'a> {
    /// Each with its shared lines, by file.
    pub sides: [(&'a StudentCode<'a>, BTreeMap<String, BTreeSet<usize>>); 2],
    /// The shared part of their unusual code, from 0 to 1.
    pub share: f64,
    pub shared_runs: usize,
}

/// Whether the token follows one dot, as a method or a field does, and not the two of a range.
fn follows_a_dot(token: &SyntaxToken) -> bool {
    let before = std::iter::successors(token.prev_token(), SyntaxToken::prev_token);
    let kinds: Vec<SyntaxKind> =
        before.map(|other| other.kind()).filter(|kind| !kind.is_trivia()).take(2).collect();
    matches!(kinds[..], [T![.], kind] if kind != T![.])
}

/// The token as it is compared. All names that the student chose count as one, in a format string too.
fn word(token: &SyntaxToken, chosen: &HashSet<String>) -> String {
    match token.kind() {
        T![ident] if chosen.contains(token.text()) && !follows_a_dot(token) => "$".to_owned(),
        SyntaxKind::STRING => {
            let pieces = token.text().split('{');
            pieces.map(|piece| piece.split_once('}').map_or(piece, |(_, after)| after)).collect()
        }
        _ => token.text().to_owned(),
    }
}

/// Calls `found` with each run's hash, its file and its bytes. No run crosses from one item to the next.
fn each_run(sources: &Sources, mut found: impl FnMut(u64, &String, std::ops::Range<usize>)) {
    let roots: Vec<(&String, SyntaxNode)> =
        sources.iter().map(|(file, text)| (file, syntax::parse(text))).collect();
    let names =
        roots.iter().flat_map(|(_, root)| root.descendants()).filter(|node| node.kind() == SyntaxKind::NAME);
    let chosen: HashSet<String> = names.map(|name| name.to_string()).filter(|name| name != "None").collect();
    for (file, root) in &roots {
        for item in syntax::outermost(root, &ITEMS) {
            // The tests in a package are the kata's, whatever file a student has copied them to.
            if file.starts_with(SOURCE_FOLDER) && syntax::in_test_code(&item) {
                continue;
            }
            // A formatter adds and removes commas and braces.
            let tokens: Vec<SyntaxToken> = syntax::tokens(&item)
                .filter(|token| !matches!(token.kind(), T![,] | T!['{'] | T!['}']))
                .collect();
            let words: Vec<String> = tokens.iter().map(|token| word(token, &chosen)).collect();
            for (words, tokens) in words.windows(RUN).zip(tokens.windows(RUN)) {
                let mut hasher = DefaultHasher::new();
                words.hash(&mut hasher);
                found(
                    hasher.finish(),
                    file,
                    syntax::span(tokens[0].text_range().cover(tokens[RUN - 1].text_range())),
                );
            }
        }
    }
}

fn fingerprints(sources: &Sources) -> Vec<u64> {
    let mut runs = Vec::new();
    each_run(sources, |run, _, _| runs.push(run));
    runs.sort_unstable();
    runs.dedup();
    runs
}

fn lines_with(runs: &HashSet<u64>, sources: &Sources) -> BTreeMap<String, BTreeSet<usize>> {
    let mut lines = BTreeMap::<String, BTreeSet<usize>>::new();
    each_run(sources, |run, file, bytes| {
        if runs.contains(&run) {
            let line = |offset: usize| syntax::line_of(&sources[file], offset);
            lines.entry(file.clone()).or_default().extend(line(bytes.start)..=line(bytes.end));
        }
    });
    lines
}

/// Two students, by their places in the list, and how much code they share.
struct Overlap {
    first: usize,
    second: usize,
    shared_runs: usize,
    /// The geometric mean of their numbers of unusual runs.
    size: f64,
}

impl Overlap {
    fn is_large(&self) -> bool {
        self.shared_runs >= FEWEST_SHARED && self.shared_runs as f64 >= LEAST_SHARE * self.size
    }

    fn rank(&self) -> f64 {
        self.shared_runs as f64 / (self.size + DOUBT)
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
    fn of(class: &[StudentCode], skeleton: &Sources) -> Result<UnusualRuns> {
        let mut by_student = crate::pipeline::on_every_core(class, |code| Ok(fingerprints(code.sources)))?;
        let mut holders = HashMap::<u64, Vec<u32>>::new();
        for (runs, student) in by_student.iter().zip(0..) {
            for run in runs {
                holders.entry(*run).or_default().push(student);
            }
        }
        let given = fingerprints(skeleton);
        let most_holders = (class.len() / COMMON_SHARE).clamp(*MOST_HOLDERS.start(), *MOST_HOLDERS.end());
        holders.retain(|run, students| students.len() <= most_holders && given.binary_search(run).is_err());
        for runs in &mut by_student {
            runs.retain(|run| holders.contains_key(run));
        }
        Ok(UnusualRuns { by_student, holders })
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

/// Whether it matters if the two are alike. It does not within a group, or within earlier classes.
fn may_be_a_pair(one: &StudentCode, other: &StudentCode) -> bool {
    if one.is_earlier && other.is_earlier {
        return false;
    }
    one.is_earlier || other.is_earlier || one.handin != other.handin
}

/// The pairs of students whose code is alike, the most alike first.
pub fn similar_pairs<'a>(class: &'a [StudentCode<'a>], skeleton: &Sources) -> Result<Vec<Pair<'a>>> {
    let runs = UnusualRuns::of(class, skeleton)?;
    let mut overlaps: Vec<Overlap> = (0..class.len())
        .into_par_iter()
        .flat_map_iter(|student| runs.overlaps_of(student))
        .filter(|overlap| overlap.is_large() && may_be_a_pair(&class[overlap.first], &class[overlap.second]))
        .collect();
    overlaps.sort_by(|one, other| other.rank().total_cmp(&one.rank()));
    let mut pairs = Vec::new();
    for overlap in overlaps.iter().take(MOST_PAIRS) {
        let shared = runs.shared(overlap);
        let side = |at: usize| (&class[at], lines_with(&shared, class[at].sources));
        pairs.push(Pair {
            sides: [side(overlap.first), side(overlap.second)],
            share: overlap.shared_runs as f64 / overlap.size,
            shared_runs: overlap.shared_runs,
        });
    }
    Ok(pairs)
}
