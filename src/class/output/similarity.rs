//! Finds pairs of submissions that share unusual runs of tokens, whatever their names, layout and order.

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
const ITEMS: [SyntaxKind; 5] =
    [SyntaxKind::FN, SyntaxKind::CONST, SyntaxKind::STATIC, SyntaxKind::STRUCT, SyntaxKind::ENUM];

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
    /// Of their unusual code, from 0 to 1.
    pub share: f64,
    pub shared_runs: usize,
}

/// A name that the student chose is any name, in a format string too.
fn word(token: &SyntaxToken, chosen: &HashSet<String>) -> String {
    let before = std::iter::successors(token.prev_token(), SyntaxToken::prev_token)
        .filter(|other| !other.kind().is_trivia());
    let is_method = || matches!(before.map(|other| other.kind()).take(2).collect::<Vec<_>>()[..], [T![.], kind] if kind != T![.]);
    match token.kind() {
        T![ident] if chosen.contains(token.text()) && !is_method() => "$".to_owned(),
        SyntaxKind::STRING => token
            .text()
            .split('{')
            .map(|piece| piece.split_once('}').map_or(piece, |(_, after)| after))
            .collect(),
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

/// The most alike first.
pub fn similar_pairs<'a>(
    works: &'a [StudentCode<'a>],
    skeleton: &Sources,
) -> crate::error::Result<Vec<Pair<'a>>> {
    let mut runs = crate::pipeline::on_every_core(works, |work| Ok(fingerprints(work.sources)))?;
    let mut holders = HashMap::<u64, Vec<u32>>::new();
    for (own, at) in runs.iter().zip(0..) {
        own.iter().for_each(|run| holders.entry(*run).or_default().push(at));
    }
    let (given, most) = (
        fingerprints(skeleton),
        (works.len() / COMMON_SHARE).clamp(*MOST_HOLDERS.start(), *MOST_HOLDERS.end()),
    );
    holders.retain(|run, holders| holders.len() <= most && given.binary_search(run).is_err());
    runs.iter_mut().for_each(|own| own.retain(|run| holders.contains_key(run)));
    let size = |a: usize, b: usize| (runs[a].len() as f64 * runs[b].len() as f64).sqrt();
    let leads = (0..works.len()).into_par_iter().flat_map_iter(|a| {
        let mut shared = BTreeMap::<usize, usize>::new();
        runs[a]
            .iter()
            .flat_map(|run| &holders[run])
            .filter(|b| **b as usize > a)
            .for_each(|b| *shared.entry(*b as usize).or_default() += 1);
        shared.into_iter().map(move |(b, count)| (a, b, count))
    });
    let mut leads: Vec<(usize, usize, usize)> = leads
        .filter(|&(a, b, count)| {
            let are_two = if works[a].is_earlier == works[b].is_earlier {
                !works[a].is_earlier && works[a].handin != works[b].handin
            } else {
                true
            };
            are_two && count >= FEWEST_SHARED && count as f64 >= LEAST_SHARE * size(a, b)
        })
        .collect();
    let rank = |&(a, b, count): &(usize, usize, usize)| count as f64 / (size(a, b) + DOUBT);
    leads.sort_by(|one, other| rank(other).total_cmp(&rank(one)));
    let pairs = leads.into_iter().take(MOST_PAIRS).map(|(a, b, count)| {
        let shared: HashSet<u64> =
            runs[a].iter().copied().filter(|run| runs[b].binary_search(run).is_ok()).collect();
        Pair {
            sides: [a, b].map(|at| (&works[at], lines_with(&shared, works[at].sources))),
            share: count as f64 / size(a, b),
            shared_runs: count,
        }
    });
    Ok(pairs.collect())
}
