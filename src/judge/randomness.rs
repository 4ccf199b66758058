//! Finds a random function that does not draw from the generator that it is handed, or draws from a copy of it.
//!
//! Its answers may have the right distribution. A generator that has not moved is no bug in itself, since a call that
//! leaves nothing to chance need not draw. So calls are made again, and only what they prove is said.

use super::recording::Planned;
use super::runner::{Callee, CaseRunner, Played};
use super::signs::Sign;
use super::verdict::{Finding, Verdict};
use crate::course::Calls;
use crate::error::Result;
use crate::result::Failure;
use crate::wire::Value;

/// How many calls of a case are made again.
const CALLS_MADE_AGAIN: usize = 20;

/// The first calls of a case whose answers are random.
pub(super) struct Sample {
    case: usize,
    planned: Planned,
    answers: Vec<Value>,
    /// Otherwise the answers differ only in the order of their items, which a hash collection can cause.
    depends_on_draws: bool,
}

/// The repeated case whose first answers vary most, if the function draws and any do vary.
pub(super) fn sample(calls: &Calls, planned: &[Planned], played: &[Played]) -> Option<Sample> {
    if !calls.function.signature.takes_generator() {
        return None;
    }
    let first_answers = |case: usize| {
        let answers = &played[case].summary.answers;
        &answers[..answers.len().min(CALLS_MADE_AGAIN)]
    };
    let variety = |case: usize| {
        let sorted: Vec<Value> = first_answers(case).iter().cloned().map(sorted).collect();
        (changes(&sorted), changes(first_answers(case)))
    };
    let case = (0..played.len()).max_by_key(|case| variety(*case))?;
    let (changes_of_items, all_changes) = variety(case);
    if all_changes == 0 {
        return None;
    }
    let depends_on_draws = changes_of_items > 0 || played[case].summary.generator_unused;
    let answers = first_answers(case).to_vec();
    let mut planned = planned[case].clone();
    planned.case.times = answers.len() as u32;
    Some(Sample { case, planned, answers, depends_on_draws })
}

/// How often an answer differs from the one before.
fn changes(answers: &[Value]) -> usize {
    answers.windows(2).filter(|pair| pair[0] != pair[1]).count()
}

/// The verdict, if the function fails.
pub(super) fn judge(runner: &mut CaseRunner, calls: &Calls, sample: &Sample) -> Result<Option<Verdict>> {
    if answers(runner, calls, &sample.planned)? == sample.answers {
        return Ok(None);
    }
    // Right code can differ within one process, since each new hash collection has another order.
    let other_seed = Planned { seed: !sample.planned.seed, ..sample.planned.clone() };
    let mut in_new_process = |planned: &Planned| -> Result<Vec<Value>> {
        runner.restart()?;
        let answers = answers(runner, calls, planned)?;
        // Only on Linux does a hash collection have the same order in each new process.
        if cfg!(target_os = "linux") {
            return Ok(answers);
        }
        Ok(answers.into_iter().map(sorted).collect())
    };
    let first = in_new_process(&sample.planned)?;
    let reason = if in_new_process(&sample.planned)? != first {
        "Your code gives different results with the same seed."
    } else if sample.depends_on_draws && in_new_process(&other_seed)? == first {
        "Your code gives the same results with different seeds."
    } else {
        return Ok(None);
    };
    let mut failure = Failure::new(reason)
        .helped("Use the generator that is passed to your function. Don't make a new one.");
    failure.call = Some(calls.named_call(&sample.planned.case.args));
    Ok(Some(
        Finding { case: Some(sample.case), ..Finding::new(failure, Sign::OwnGenerator.symptom()) }.into(),
    ))
}

fn answers(runner: &mut CaseRunner, calls: &Calls, planned: &Planned) -> Result<Vec<Value>> {
    Ok(runner.play_one(Callee::of(calls), planned)?.summary.answers)
}

fn sorted(answer: Value) -> Value {
    match answer {
        Value::List(items) => Value::List(Value::sorted(items)),
        other => other,
    }
}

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
