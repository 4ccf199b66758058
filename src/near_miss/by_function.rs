//! Sorts a package's failing checks by the functions that may be at fault, since its parts share their code.

use super::wanted::{Ran, Wanted};
use crate::judge::{Judge, Reach};
use crate::syntax::Body;
use crate::syntax::outline::Item;

/// A check with the numbers of the functions that it reaches.
struct Reaching<'a> {
    ran: Ran<'a>,
    functions: Vec<usize>,
}

struct Suspects<'a> {
    functions: Vec<Item>,
    failing: Vec<Reaching<'a>>,
    passing: Vec<Reaching<'a>>,
    /// For each function, the share of its checks that fail.
    suspicion: Vec<f64>,
}

/// One search for each function that a failing check reaches, the likeliest first.
pub(super) fn wanted<'a>(judge: &Judge, failing: Vec<Ran<'a>>, passing: Vec<Ran<'a>>) -> Vec<Wanted<'a>> {
    if failing.is_empty() {
        return Vec::new();
    }
    let suspects = Suspects::of(judge, failing, passing);
    let mut numbers: Vec<usize> =
        (0..suspects.functions.len()).filter(|it| suspects.suspicion[*it] > 0.0).collect();
    numbers.sort_by(|a, b| suspects.suspicion[*b].total_cmp(&suspects.suspicion[*a]));
    numbers.into_iter().filter_map(|number| suspects.wanted_of(judge, number)).collect()
}

impl<'a> Suspects<'a> {
    fn of(judge: &Judge, failing: Vec<Ran<'a>>, passing: Vec<Ran<'a>>) -> Suspects<'a> {
        let reach = Reach::new(judge.submission, judge.built);
        let mut functions: Vec<Item> = Vec::new();
        let mut number_of = |item: Item| {
            let is_same =
                |known: &Item| known.file == item.file && known.node.text_range() == item.node.text_range();
            functions.iter().position(is_same).unwrap_or_else(|| {
                functions.push(item);
                functions.len() - 1
            })
        };
        let mut reaching = |ran: Ran<'a>| Reaching {
            ran,
            functions: reach.functions(ran.judged.part, ran.check).into_iter().map(&mut number_of).collect(),
        };
        let failing: Vec<Reaching> = failing.into_iter().map(&mut reaching).collect();
        let passing: Vec<Reaching> = passing.into_iter().map(&mut reaching).collect();
        let share_failing = |function: usize| {
            let count = |checks: &[Reaching]| {
                checks.iter().filter(|it| it.functions.contains(&function)).count() as f64
            };
            count(&failing) / (count(&failing) + count(&passing))
        };
        let suspicion = (0..functions.len()).map(share_failing).collect();
        Suspects { functions, failing, passing, suspicion }
    }

    fn wanted_of(&self, judge: &Judge, function: usize) -> Option<Wanted<'a>> {
        let item = &self.functions[function];
        let body = Body::of(&item.file, &item.node).filter(|_| !judge.kata.facts().is_gutted(item))?;
        if judge.built.draft.working.get(&body.file)?.get(body.range()) != Some(&body.text) {
            return None;
        }
        let own: Vec<&Reaching> = self.failing.iter().filter(|it| it.functions.contains(&function)).collect();
        // What a public check earns must not depend on a hidden one, which a student's copy lacks.
        let has_public = own.iter().any(|it| !it.ran.check.hidden);
        let counts = |check: &Reaching| !has_public || !check.ran.check.hidden;

        let broken = self.other_broken_functions(judge, function, &counts);
        let is_decisive = |check: &Reaching| counts(check) && check.ran.verdict.finding().is_some();
        let is_ours =
            |check: &Reaching| is_decisive(check) && !check.functions.iter().any(|it| broken.contains(it));
        let must_pass: &dyn Fn(&Reaching) -> bool =
            if own.iter().any(|it| is_ours(it)) { &is_ours } else { &is_decisive };
        let (failing, also_failing): (Vec<&Reaching>, Vec<&Reaching>) =
            own.into_iter().partition(|it| must_pass(it));
        let passing =
            self.passing.iter().filter(|it| counts(it) && it.functions.contains(&function)).collect();

        let checks = |all: Vec<&Reaching<'a>>| all.into_iter().map(|it| it.ran).collect();
        let wanted = Wanted::new(judge, vec![body], checks(failing), checks(passing))?;
        Some(Wanted { also_failing: checks(also_failing), ..wanted })
    }

    /// The constants, and the likeliest causes of the failures that this function has no part in.
    fn other_broken_functions(
        &self,
        judge: &Judge,
        function: usize,
        counts: &dyn Fn(&Reaching) -> bool,
    ) -> Vec<usize> {
        let mut broken: Vec<usize> = (0..self.functions.len())
            .filter(|it| judge.kata.facts().is_gutted(&self.functions[*it]))
            .collect();
        for check in self.failing.iter().filter(|it| counts(it) && !it.functions.contains(&function)) {
            let highest = check.functions.iter().map(|it| self.suspicion[*it]).fold(0.0, f64::max);
            broken.extend(check.functions.iter().filter(|it| self.suspicion[**it] == highest));
        }
        broken
    }
}
