//! Finds groups of students whose whole work is the same, or nearly so, however many they are.
//!
//! Only a student's own code counts: not the skeleton's, and not a small repair of a function that it gives.

use super::chosen_names::Methods;
use super::code_words::{ComparedItem, compared_items, run_hashes};
use super::comparison::GroupPair;
use super::pairs::StudentCode;
use crate::syntax::{self, Sources};
use ra_ap_syntax::{AstNode, ast};
use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// Tokens in a piece. Pieces are short, so that a small edit changes few of them.
const PIECE: usize = 5;
/// Work with fewer pieces of its own is too little to compare.
const FEWEST_PIECES: usize = 10;
/// The most new pieces in a repair: about a dozen changed tokens.
const LARGEST_REPAIR: usize = 60;
/// Work is nearly the same when this share of the shorter one is in the longer one, which is at most twice as long.
const LEAST_SHARE: f64 = 0.85;

/// What the members of a group have in common.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Likeness {
    /// The same code, apart from names, comments, layout and the order of functions.
    Same,
    /// Each member has nearly the same code as another member.
    NearlySame,
    /// The members have a part of their code in common with one student of an earlier class.
    Partly,
}

impl Likeness {
    pub(crate) fn words(self) -> &'static str {
        match self {
            Likeness::Same => "the same code",
            Likeness::NearlySame => "nearly the same code",
            Likeness::Partly => "partly the same code",
        }
    }
}

/// Students whose work is alike. It is a lead for a person, and changes no score.
pub(crate) struct Group<'a> {
    pub(crate) likeness: Likeness,
    /// The ids of the members in this class, sorted.
    pub(crate) students: Vec<String>,
    /// The ids of the members in earlier classes, sorted.
    pub(crate) earlier: Vec<String>,
    /// The first member beside some of the others.
    pub(crate) pairs: Vec<GroupPair<'a>>,
}

impl<'a> Group<'a> {
    pub(super) fn of(likeness: Likeness, members: &[&StudentCode]) -> Group<'a> {
        let mut group = Group { likeness, students: Vec::new(), earlier: Vec::new(), pairs: Vec::new() };
        for member in members {
            let list = if member.is_earlier { &mut group.earlier } else { &mut group.students };
            list.push(member.student.clone());
        }
        group.students.sort();
        group.earlier.sort();
        group
    }
}

/// The pieces of an item. A function's signature is the kata's choice, so only its body counts.
fn pieces_of(item: &ComparedItem) -> Vec<u64> {
    let body = ast::Fn::cast(item.node.clone()).and_then(|function| function.body());
    let start = body.map_or(item.node.text_range(), |body| body.syntax().text_range()).start();
    let before = item.tokens.partition_point(|token| token.text_range().start() < start);
    run_hashes(&item.words[before..], PIECE)
}

/// The pieces of the code that every student was given.
#[derive(Default)]
pub(super) struct Skeleton {
    all: HashSet<u64>,
    by_item_name: HashMap<Option<String>, HashSet<u64>>,
}

impl Skeleton {
    pub(super) fn of(sources: &Sources, methods: &Methods) -> Skeleton {
        let mut skeleton = Skeleton::default();
        for item in compared_items(sources, methods) {
            let pieces = pieces_of(&item);
            skeleton.all.extend(&pieces);
            skeleton.by_item_name.entry(syntax::name_of(&item.node)).or_default().extend(pieces);
        }
        skeleton
    }

    /// Whether the item is one of the skeleton's with a few changes. All who fix a planted bug write the same.
    fn is_repair(&self, item: &ComparedItem, pieces: &[u64]) -> bool {
        let Some(given) = self.by_item_name.get(&syntax::name_of(&item.node)) else { return false };
        let kept = pieces.iter().filter(|piece| given.contains(piece)).count();
        let new = pieces.len() - kept;
        new <= LARGEST_REPAIR && new <= 2 * kept
    }

    /// The pieces that the student wrote, sorted.
    pub(super) fn own_pieces(&self, items: &[ComparedItem]) -> Vec<u64> {
        let mut own = Vec::new();
        for item in items {
            let pieces = pieces_of(item);
            if !self.is_repair(item, &pieces) {
                own.extend(pieces.into_iter().filter(|piece| !self.all.contains(piece)));
            }
        }
        own.sort_unstable();
        own
    }
}

/// Whether two sorted lists of pieces are nearly the same. The longer one may have a function more.
fn are_nearly_same(shorter: &[u64], longer: &[u64]) -> bool {
    if longer.len() > 2 * shorter.len() {
        return false;
    }
    // One changed token is a small edit in short code too.
    let most_missing =
        PIECE.min(shorter.len() / 4).max((shorter.len() as f64 * (1.0 - LEAST_SHARE)) as usize);
    let (mut at, mut other_at, mut missing) = (0, 0, 0);
    while at < shorter.len() && missing <= most_missing {
        match longer.get(other_at).map_or(Ordering::Less, |other| shorter[at].cmp(other)) {
            Ordering::Less => {
                missing += 1;
                at += 1;
            }
            Ordering::Greater => other_at += 1,
            Ordering::Equal => {
                at += 1;
                other_at += 1;
            }
        }
    }
    missing <= most_missing
}

/// Code that one or more students have.
struct Version<'a> {
    pieces: Vec<u64>,
    holders: Vec<&'a StudentCode>,
}

/// The different versions in the class, the shortest first.
fn versions<'a>(class: &'a [StudentCode], own_pieces: Vec<Vec<u64>>) -> Vec<Version<'a>> {
    let mut holders = BTreeMap::<Vec<u64>, Vec<&StudentCode>>::new();
    for (code, pieces) in class.iter().zip(own_pieces) {
        if pieces.len() >= FEWEST_PIECES {
            holders.entry(pieces).or_default().push(code);
        }
    }
    let mut versions: Vec<Version> =
        holders.into_iter().map(|(pieces, holders)| Version { pieces, holders }).collect();
    versions.sort_by_key(|version| version.pieces.len());
    versions
}

/// Sorts the versions into families: a version joins each family that has one nearly like it.
fn families(versions: Vec<Version>) -> Vec<Vec<Version>> {
    let mut families: Vec<Vec<Version>> = Vec::new();
    for version in versions {
        let is_alike = |shorter: &Version| are_nearly_same(&shorter.pieces, &version.pieces);
        let mut joined: Vec<Version> =
            families.extract_if(.., |family| family.iter().any(is_alike)).flatten().collect();
        joined.push(version);
        families.push(joined);
    }
    families
}

/// Whether the likeness matters. It does not within one team, or within earlier classes.
fn is_a_lead(members: &[&StudentCode]) -> bool {
    let handins: BTreeSet<&String> =
        members.iter().filter(|member| !member.is_earlier).map(|member| &member.handin).collect();
    let has_earlier = members.iter().any(|member| member.is_earlier);
    handins.len() > 1 || (handins.len() == 1 && has_earlier)
}

/// The groups whose whole work is alike, by each student's [`own_pieces`](Skeleton::own_pieces).
///
/// Those with the same code are a group even inside a wider one, which could hide them. The wider one comes later.
pub(super) fn groups<'a>(class: &'a [StudentCode], own_pieces: Vec<Vec<u64>>) -> Vec<Group<'a>> {
    let mut groups = Vec::new();
    for family in families(versions(class, own_pieces)) {
        for version in family.iter().filter(|version| is_a_lead(&version.holders)) {
            groups.push(Group::of(Likeness::Same, &version.holders));
        }
        let members: Vec<&StudentCode> =
            family.iter().flat_map(|version| &version.holders).copied().collect();
        if family.len() > 1 && is_a_lead(&members) {
            groups.push(Group::of(Likeness::NearlySame, &members));
        }
    }
    groups
}
