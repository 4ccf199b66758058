//! Advice for a random function that fails, and leaves its generator in the state that it came in.
//!
//! That alone is no bug: a call that leaves nothing to chance need not draw. So advice is given only on proof.

use super::answers::Planned;
use super::replay::{answers, sorted};
use super::runner::{CaseRunner, Played};
use super::verdict::Verdict;
use crate::course::Calls;
use crate::error::Result;
use crate::wire::Value;

const MOST_CASES_TRIED: usize = 3;
/// A function with few answers may give the same one for a few seeds.
const OTHER_SEEDS: u64 = 8;

const DRAWS_FROM_A_COPY: &str = "Your code draws from a copy of the generator, so each call gets the same numbers. \
                                 Use the generator itself, and don't clone it.";
const NEVER_DRAWS: &str = "Your code took no random number from the generator that is passed to it.";

/// The cases of a check that did not move the generator on.
pub(super) struct UnmovedGenerator {
    /// Those whose calls all gave one answer, as they do with a copy of the generator.
    constant: Vec<ConstantCase>,
    is_every_case: bool,
}

struct ConstantCase {
    planned: Planned,
    answer: Value,
}

impl UnmovedGenerator {
    pub fn find(calls: &Calls, planned: &[Planned], played: &[Played]) -> UnmovedGenerator {
        let is_unmoved =
            |played: &Played| calls.function.signature.takes_generator() && played.summary.generator_unused;
        let mut constant = Vec::new();
        for (planned, played) in planned.iter().zip(played).filter(|(_, played)| is_unmoved(played)) {
            let mut answers = played.summary.answers.iter().cloned().map(sorted);
            if played.summary.answers.len() > 1
                && let Some(answer) = answers.next()
                && answers.all(|other| other == answer)
            {
                constant.push(ConstantCase { planned: planned.clone(), answer });
            }
        }
        UnmovedGenerator { constant, is_every_case: played.iter().all(is_unmoved) }
    }

    /// Adds the advice that is true of the code, if the verdict is a failure.
    pub fn advise(&self, runner: &mut CaseRunner, calls: &Calls, verdict: &mut Verdict) -> Result<()> {
        let Verdict::Failed(finding) = verdict else { return Ok(()) };
        if self.answer_depends_on_seed(runner, calls)? {
            finding.failure.help.push(DRAWS_FROM_A_COPY.to_owned());
        } else if self.is_every_case {
            finding.failure.help.push(NEVER_DRAWS.to_owned());
        }
        Ok(())
    }

    /// Whether another seed changes a constant answer. The function then reads the generator without moving it.
    fn answer_depends_on_seed(&self, runner: &mut CaseRunner, calls: &Calls) -> Result<bool> {
        // The last cases tend to be the largest, and so to leave the most to chance.
        for ConstantCase { planned, answer } in self.constant.iter().rev().take(MOST_CASES_TRIED) {
            let mut again = planned.clone();
            again.case.times = 1;
            for _ in 0..OTHER_SEEDS {
                again.seed = again.seed.wrapping_add(1);
                let Some(other) = answers(runner, calls, &again)?.pop() else { return Ok(false) };
                if sorted(other) != *answer {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
