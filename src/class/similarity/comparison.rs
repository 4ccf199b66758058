//! Compares the code of a whole class: the groups, and the pairs to read side by side.

use super::blocks::{Block, matching_blocks};
use super::chosen_names::Methods;
use super::code_words::compared_items;
use super::groups::{Group, Likeness, Skeleton, groups};
use super::pairs::{MOST_PAIRS, Overlap, Overlaps, Pair, StudentCode, fingerprints};
use crate::error::{Error, Result};
use crate::syntax::Sources;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

/// The pairs of a large group say the same thing many times, and would leave no room for others.
const MOST_PAIRS_OF_A_GROUP: usize = 3;

/// All that is alike in a class.
pub struct Comparison<'a> {
    /// The largest first. A group's number is its place here, from 1.
    pub(crate) groups: Vec<Group<'a>>,
    /// The pairs to show, the highest share first.
    pub pairs: Vec<Pair<'a>>,

    /// How many more pairs there are than `pairs` has room for.
    pub(crate) more_pairs: usize,
}

/// Finds the groups and the pairs.
pub fn compare<'a>(class: &'a [StudentCode], skeleton: &Sources) -> Result<Comparison<'a>> {
    let methods = Methods::of(&Vec::from_iter(class.iter().map(|code| &code.sources)))?;
    let given = Skeleton::of(skeleton, &methods);
    let hashes = crate::judge::on_every_core(class, |code| {
        let items = compared_items(&code.sources, &methods);
        Ok((given.own_pieces(&items), fingerprints(&items)))
    })?;
    let (own_pieces, runs) = hashes.into_iter().unzip();
    let mut groups = groups(class, own_pieces);
    let overlaps = Overlaps::of(class, runs, skeleton, methods);
    let listed = without_repeats(class, &overlaps.ranked, &groups);
    groups.extend(partial_matches_with_earlier(class, &overlaps.ranked, &groups));
    groups.sort_by_key(|group| (Reverse(group.students.len()), group.students.first().cloned()));

    let more_pairs = listed.len().saturating_sub(MOST_PAIRS);
    let pairs = listed.into_iter().take(MOST_PAIRS).map(|overlap| overlaps.pair(overlap)).collect();
    Ok(Comparison { groups: with_pairs(&groups, class, skeleton, &overlaps.methods)?, pairs, more_pairs })
}

/// The overlaps, with only the first few of those that lie within one group.
/// A student who is in two groups counts in the later one, which is the wider.
fn without_repeats<'a>(class: &[StudentCode], overlaps: &'a [Overlap], groups: &[Group]) -> Vec<&'a Overlap> {
    let mut group_of_student = HashMap::new();
    let mut group_of_earlier = HashMap::new();
    for (number, group) in groups.iter().enumerate() {
        group_of_student.extend(group.students.iter().map(|id| (id, number)));
        group_of_earlier.extend(group.earlier.iter().map(|id| (id, number)));
    }
    let group_of = |code: &StudentCode| {
        let known = if code.is_earlier { &group_of_earlier } else { &group_of_student };
        known.get(&code.student).copied()
    };
    let mut counts = vec![0; groups.len()];
    let mut kept = Vec::new();
    for overlap in overlaps {
        if let Some(number) = group_of(&class[overlap.first])
            && group_of(&class[overlap.second]) == Some(number)
        {
            counts[number] += 1;
            if counts[number] > MOST_PAIRS_OF_A_GROUP {
                continue;
            }
        }
        kept.push(overlap);
    }
    kept
}

/// Groups for those who are in a pair with an earlier student, and in no group with one yet.
/// Each joins the earlier student whose code is most like their own.
fn partial_matches_with_earlier<'a>(
    class: &[StudentCode],
    overlaps: &[Overlap],
    groups: &[Group],
) -> Vec<Group<'a>> {
    let with_earlier = groups.iter().filter(|group| !group.earlier.is_empty());
    let mut listed: HashSet<&String> = with_earlier.flat_map(|group| &group.students).collect();
    let mut members_by_earlier = BTreeMap::<usize, Vec<&StudentCode>>::new();
    for overlap in overlaps {
        for (student, earlier) in [(overlap.first, overlap.second), (overlap.second, overlap.first)] {
            if class[earlier].is_earlier && listed.insert(&class[student].student) {
                members_by_earlier.entry(earlier).or_insert(vec![&class[earlier]]).push(&class[student]);
            }
        }
    }
    members_by_earlier.values().map(|members| Group::of(Likeness::Partly, members)).collect()
}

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::Course;
    use crate::syntax;

    /// An id that starts with `old` is of an earlier class, and one that starts with `team` has the team's hand-in.
    fn class_of(work: &[(String, Sources)]) -> Vec<StudentCode> {
        let mut class = Vec::new();
        for (id, sources) in work {
            let handin = if id.starts_with("team") { "team".to_owned() } else { id.clone() };
            class.push(StudentCode {
                student: id.clone(),
                handin,
                is_earlier: id.starts_with("old"),
                sources: sources.clone(),
            });
        }
        class
    }

    fn lotto(folder: &str) -> String {
        Course::shipped().kata("lotto").unwrap().text(folder, "lotto.rs").unwrap().to_owned()
    }

    fn students(prefix: &str, count: usize, code: &str) -> Vec<(String, Sources)> {
        let sources = Sources::from([("lotto.rs".to_owned(), code.to_owned())]);
        (0..count).map(|number| (format!("{prefix}{number:03}"), sources.clone())).collect()
    }

    /// Each group's likeness, with its numbers of students and of earlier students.
    fn groups_in(work: &[Vec<(String, Sources)>]) -> Vec<(Likeness, usize, usize)> {
        let skeleton = Course::shipped().kata("lotto").unwrap().skeleton;
        let work = work.concat();
        let class = class_of(&work);
        let groups = compare(&class, &skeleton).unwrap().groups;
        groups.iter().map(|group| (group.likeness, group.students.len(), group.earlier.len())).collect()
    }

    /// The skeleton, with one function of the solution.
    fn skeleton_with(name: &str) -> String {
        let function = syntax::function(&syntax::parse(&lotto("solutions")), name).unwrap();
        syntax::overlay(&lotto("skeleton"), &function.to_string())
    }

    #[test]
    fn identical_work_is_a_group_however_many_share_it() {
        for (copies, others) in [(31, 119), (5, 4), (2, 0), (60, 0)] {
            let class =
                [students("c", copies, &lotto("solutions")), students("s", others, &lotto("skeleton"))];
            assert_eq!(groups_in(&class), [(Likeness::Same, copies, 0)]);
        }
    }

    #[test]
    fn a_disguise_or_a_small_edit_does_not_leave_the_group() {
        let code = lotto("solutions");
        let mut items: Vec<String> = syntax::parse(&code).children().map(|item| item.to_string()).collect();
        items.reverse();
        let disguised = items.join("\n// mine\n").replace("jackpot", "won").replace("    ", "\t");
        assert_eq!(
            groups_in(&[students("c", 6, &code), students("d", 1, &disguised)]),
            [(Likeness::Same, 7, 0)]
        );
        let edited = disguised.replace("plays += 1;", "plays = plays + 1; let _unused = 3;");
        let class = [students("c", 6, &code), students("d", 1, &edited)];
        assert_eq!(groups_in(&class), [(Likeness::NearlySame, 7, 0), (Likeness::Same, 6, 0)]);
    }

    #[test]
    fn the_skeleton_its_repair_a_few_tokens_and_one_team_are_no_group() {
        let class = [
            students("untouched", 5, &lotto("skeleton")),
            students("repaired", 5, &skeleton_with("lotto_prize")),
            students("trivial", 5, &lotto("skeleton").replace("todo!()", "Default::default()")),
            students("team", 3, &lotto("solutions")),
        ];
        assert_eq!(groups_in(&class), []);
    }

    #[test]
    fn different_right_solutions_are_no_group() {
        let kata = Course::shipped().kata("lotto").unwrap();
        let mut class = Vec::new();
        for (number, (path, patch)) in kata.folder("solutions").enumerate() {
            if path.starts_with("right/simulate") {
                let code = syntax::overlay(&lotto("skeleton"), str::from_utf8(patch).unwrap());
                class.push(students(&format!("s{number}-"), 1, &code));
            }
        }
        assert!(class.len() > 2);
        assert_eq!(groups_in(&class), []);
    }

    #[test]
    fn a_match_with_an_earlier_class_is_a_group_however_common() {
        let code = lotto("solutions");
        assert_eq!(
            groups_in(&[students("s", 1, &code), students("old", 50, &code)]),
            [(Likeness::Same, 1, 50)]
        );
        assert_eq!(groups_in(&[students("s", 2, &lotto("skeleton")), students("old", 2, &code)]), []);
        let class = [students("s", 1, &skeleton_with("generate_numbers")), students("old", 1, &code)];
        assert_eq!(groups_in(&class), [(Likeness::Partly, 1, 1)]);
    }

    #[test]
    fn pairs_are_ordered_by_their_share_and_those_without_room_are_counted() {
        let mut work = Vec::new();
        for pair in 0..55 {
            let numbers = |from: usize, count: usize| crate::text::joined(from..from + count, " + ");
            for (side, own) in [("a", 500), ("b", 700)] {
                let (shared, own) = (numbers(pair * 1000, 80), numbers(pair * 1000 + own, 100 - pair));
                let code = format!("fn f() -> u32 {{ {shared} }}\nfn g() -> u32 {{ {own} }}");
                work.extend(students(&format!("{side}{pair}-"), 1, &code));
            }
        }
        let class = class_of(&work);
        let found = compare(&class, &Sources::new()).unwrap();
        assert_eq!((found.pairs.len(), found.more_pairs), (50, 5));
        assert!(found.pairs.is_sorted_by(|one, next| one.share >= next.share));
    }
}
