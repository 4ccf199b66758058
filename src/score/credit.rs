//! How much of its weight each check earns. Points are for the student's own work, so a pass is not always enough.

use super::distance::NearMisses;
use super::evidence::Evidence;
use crate::course::{Action, Check, CheckId, Kata, Part};
use crate::judge::{Judge, Reach};
use crate::syntax::outline::Item;
use crate::syntax::{self, Outline, Sources};
use ra_ap_syntax::SyntaxKind;
use std::collections::{BTreeMap, BTreeSet};

/// The checks that do not simply earn all for a pass and nothing otherwise.
#[derive(Default)]
pub(crate) struct Credits(BTreeMap<CheckId, Credit>);

pub(super) struct Credit {
    pub share: f64,
    /// Why a check that passes does not earn it all.
    pub unearned: Option<Unearned>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Unearned {
    /// It has the function's name, unless the check is hidden.
    Constant(Option<String>),
    FreePass,
    OnlyCompiles,
    StyleOfNoWork,
}

/// One check, while its credit is worked out.
struct Line<'a> {
    part: &'a Part,
    check: &'a Check,
    passes: bool,
    /// It fails by what the code does, and not for code that is missing.
    is_wrong: bool,
    is_free: bool,
    functions: Vec<Item>,
    credit: Credit,
}

impl Credits {
    /// `free_passes` are the checks that the skeleton passes.
    pub fn of(
        judge: &Judge,
        evidence: &Evidence,
        near_misses: &NearMisses,
        free_passes: &BTreeSet<CheckId>,
    ) -> Credits {
        if free_passes.is_empty() && evidence.judged().all(|judged| judged.passes()) {
            return Credits::default();
        }
        let mut lines = lines(judge, evidence, near_misses, free_passes);
        let has_work = adds_work(judge.kata, &judge.built.draft.repaired);
        void_constants(judge.kata, &mut lines);
        if !has_work && lines.iter().any(|line| !line.passes) {
            let of_style = lines.iter_mut().filter(|line| line.check.is_about_style());
            of_style.for_each(|line| line.scale(0.0, Unearned::StyleOfNoWork));
        }

        let scales: Vec<f64> = lines.iter().map(|line| scale_of(line, &lines, has_work)).collect();
        for (line, scale) in lines.iter_mut().zip(scales) {
            line.scale(scale, if line.is_free { Unearned::FreePass } else { Unearned::OnlyCompiles });
        }
        Credits(lines.into_iter().map(|line| (CheckId::of(line.part, line.check), line.credit)).collect())
    }

    pub(super) fn get(&self, part: &Part, check: &Check) -> Option<&Credit> {
        self.0.get(&CheckId::of(part, check))
    }

    /// Whether a check that passes gets anything for it.
    pub fn counts(&self, part: &Part, check: &Check) -> bool {
        self.get(part, check).is_none_or(|credit| credit.share > 0.0)
    }
}

/// Whether some item is not the skeleton's, whatever its variables are called, and is more than a constant.
pub(crate) fn adds_work(kata: &Kata, code: &Sources) -> bool {
    let given = Outline::of(kata.starting_code());
    let is_work = |item: &Item| {
        let has_items = item.node.children().any(|it| {
            matches!(it.kind(), SyntaxKind::ITEM_LIST | SyntaxKind::ASSOC_ITEM_LIST)
                && it.children().next().is_some()
        });
        let is_stub = item.function().is_some_and(|function| syntax::is_stub(&function));
        !has_items && !is_stub && !given.has_same(&item.node) && !kata.facts().is_gutted(item)
    };
    Outline::of(code).items.iter().any(is_work)
}

fn lines<'a>(
    judge: &Judge,
    evidence: &Evidence<'a>,
    near_misses: &NearMisses,
    free_passes: &BTreeSet<CheckId>,
) -> Vec<Line<'a>> {
    let reach = Reach::new(judge.submission, judge.built);
    let mut lines = Vec::new();
    for of_part in &evidence.parts {
        let part = of_part.part;
        for (number, check) in part.checks.iter().enumerate() {
            let id = CheckId::of(part, check);
            let verdict = of_part.judged().map(|judged| &judged.verdicts[number].1);
            let passes = verdict.is_some_and(|verdict| verdict.is_pass());
            let near = near_misses.of_checks.get(&id).zip(judge.kata.near_miss);
            let share = if passes { 1.0 } else { near.map_or(0.0, |(near, share)| near.kept(share)) };
            let finding = verdict.and_then(|verdict| verdict.finding());
            lines.push(Line {
                part,
                check,
                passes,
                is_wrong: finding.is_some_and(|it| !it.reached_todo() && !it.is_compile_error()),
                is_free: free_passes.contains(&id),
                functions: if verdict.is_some() || !free_passes.is_empty() {
                    reach.functions(part, check)
                } else {
                    Vec::new()
                },
                credit: Credit { share, unearned: None },
            });
        }
    }
    lines
}

/// A check earns nothing if it reaches only constants, of which one fails another check.
fn void_constants(kata: &Kata, lines: &mut [Line]) {
    let wrong = lines.iter().filter(|line| line.is_wrong).flat_map(|line| &line.functions);
    let mut suspects: BTreeMap<&String, &Item> = BTreeMap::new();
    suspects.extend(wrong.map(|item| (&item.name, item)));
    let constants: BTreeSet<String> = suspects
        .into_values()
        .filter(|item| kata.facts().is_gutted(item))
        .map(|item| item.name.clone())
        .collect();
    if constants.is_empty() {
        return;
    }
    let given = Outline::of(kata.starting_code());
    let is_no_work = |item: &Item| {
        given.has_same(&item.node) || item.function().is_some_and(|function| syntax::ignores_input(&function))
    };
    for line in lines.iter_mut().filter(|line| line.passes) {
        let Some(constant) = line.functions.iter().find(|item| constants.contains(&item.name)) else {
            continue;
        };
        if line.functions.iter().all(is_no_work) {
            let name = (!line.check.hidden).then(|| constant.name.clone());
            line.scale(0.0, Unearned::Constant(name));
        }
    }
}

/// A check that the skeleton passes earns as far as those that the skeleton fails now pass. One of compiling earns as
/// far as the code works.
fn scale_of(line: &Line, all: &[Line], has_work: bool) -> f64 {
    // A student's copy must agree on the public checks, and nobody has to do extra credit.
    let may_count =
        |other: &&Line| (line.check.hidden || !other.check.hidden) && (line.part.extra || !other.part.extra);
    let others = || all.iter().filter(may_count);
    if !line.is_free {
        let is_of_compiling = matches!(line.check.action, Action::Compiles);
        let of_behaviour = others().filter(|other| is_of_compiling && other.check.runs_code());
        return mean(of_behaviour).unwrap_or(1.0);
    }
    let to_do = || others().filter(|other| !other.is_free);
    let is_reached = |item: &Item| line.functions.iter().any(|own| own.name == item.name);
    let of_same_functions =
        to_do().filter(|other| !other.functions.is_empty() && other.functions.iter().all(is_reached));
    let sharing_a_function = to_do().filter(|other| other.functions.iter().any(is_reached));
    let nearest = mean(of_same_functions).or_else(|| mean(sharing_a_function)).or_else(|| mean(to_do()));
    nearest.unwrap_or(if has_work { 1.0 } else { 0.0 })
}

fn mean<'a>(lines: impl Iterator<Item = &'a Line<'a>>) -> Option<f64> {
    let shares: Vec<f64> = lines.map(|line| line.credit.share).collect();
    (!shares.is_empty()).then(|| shares.iter().sum::<f64>() / shares.len() as f64)
}

impl Line<'_> {
    fn scale(&mut self, factor: f64, why: Unearned) {
        if factor < 1.0 && self.passes {
            self.credit.unearned.get_or_insert(why);
        }
        self.credit.share *= factor;
    }
}

impl Unearned {
    /// Follows "This check passes, but" or the like.
    pub fn words(&self) -> String {
        match self {
            Unearned::Constant(Some(name)) => {
                format!("`{name}` ignores its input. A fixed answer that is right by luck earns no points.")
            }
            Unearned::Constant(None) => {
                "your code ignores its input. A fixed answer that is right by luck earns no points.".to_owned()
            }
            Unearned::FreePass => {
                "the starting code passes too. You earn these points as you get the other checks to pass.".to_owned()
            }
            Unearned::OnlyCompiles => {
                "code that compiles must also work. You earn these points as you get the other checks to pass.".to_owned()
            }
            Unearned::StyleOfNoWork => "style earns points only once you have written code of your own.".to_owned(),
        }
    }
}
