//! Puts the first member of each group beside some of the others, with the code that they share.

use super::blocks::{Block, matching_blocks};
use super::code_words::{Methods, compared_items};
use super::groups::Group;
use super::similarity::{StudentCode, fingerprints};
use crate::error::{Error, Result};
use crate::syntax::Sources;
use std::collections::{HashMap, HashSet};

/// Each pair adds two listings to the page.
const MOST_FOR_A_GROUP: usize = 10;

/// Two members of a group.
pub(crate) struct GroupPair<'a> {
    pub(crate) sides: [&'a StudentCode; 2],
    /// Unlike a similar pair's blocks, these have what many students share. They leave out only the skeleton.
    pub(crate) blocks: Vec<Block>,
}

/// The groups, each with its pairs. An earlier class's student comes first, if the group has one.
pub(super) fn with_pairs<'a>(
    groups: &[Group],
    class: &'a [StudentCode],
    skeleton: &Sources,
    methods: &Methods,
) -> Result<Vec<Group<'a>>> {
    let runs_of = |sources: &Sources| HashSet::from_iter(fingerprints(&compared_items(sources, methods)));
    let given: HashSet<u64> = runs_of(skeleton);
    let by_id: HashMap<(&String, bool), &StudentCode> =
        class.iter().map(|code| ((&code.student, code.is_earlier), code)).collect();
    crate::judge::on_every_core(groups, |group| {
        let earlier = group.earlier.iter().map(|id| by_id[&(id, true)]);
        let mut members = earlier.chain(group.students.iter().map(|id| by_id[&(id, false)]));
        let first = members.next().ok_or_else(Error::bug)?;
        let own_runs = &runs_of(&first.sources) - &given;
        let mut seen = HashSet::from([&first.sources]);
        let (different, repeated): (Vec<_>, Vec<_>) = members.partition(|other| seen.insert(&other.sources));
        let mut pairs = Vec::new();
        for other in different.into_iter().chain(repeated).take(MOST_FOR_A_GROUP) {
            let blocks = matching_blocks(&first.sources, &other.sources, &own_runs, methods);
            pairs.push(GroupPair { sides: [first, other], blocks });
        }
        Ok(Group {
            likeness: group.likeness,
            students: group.students.clone(),
            earlier: group.earlier.clone(),
            pairs,
        })
    })
}
