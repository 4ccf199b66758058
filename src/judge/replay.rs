//! Finds a function whose random numbers do not come from the generator that it is handed.
//!
//! Its answers may have the right distribution, but no run of it can be replayed.

use super::answers::Planned;
use super::runner::{CaseRunner, Played, Target};
use super::signs::Sign;
use super::verdict::Verdict;
use crate::course::Calls;
use crate::error::Result;
use crate::result::Failure;
use crate::wire::Value;

/// How many calls of a case are made again.
const REPLAYED_CALLS: usize = 20;

/// The first calls of a case whose answers are random.
pub(super) struct Sample {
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
        &answers[..answers.len().min(REPLAYED_CALLS)]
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
    Some(Sample { planned, answers, depends_on_draws })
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
    Ok(Some(Verdict::failed(failure, Sign::OwnGenerator.symptom(), None)))
}

pub(super) fn answers(runner: &mut CaseRunner, calls: &Calls, planned: &Planned) -> Result<Vec<Value>> {
    let played = runner.play(Target::of(calls), std::slice::from_ref(planned))?;
    Ok(played.into_iter().flat_map(|played| played.summary.answers).collect())
}

pub(super) fn sorted(answer: Value) -> Value {
    match answer {
        Value::List(items) => Value::List(Value::sorted(items)),
        other => other,
    }
}
