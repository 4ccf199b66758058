//! Judges a student's own tests: they must pass on a right function, and earn points by failing on wrong ones.

use super::key::Planned;
use super::rig::Rig;
use super::{Finding, Hearing, Verdict, stops};
use crate::build::TestFunction;
use crate::course::{Check, Kata, Kind, Part, Symptom};
use crate::error::Result;
use crate::result::Failure;
use crate::run::Stop;
use crate::syntax::reach::{Program, mentions_name};
use crate::syntax::{self, Sources};
use crate::text::digest;
use crate::wire::{Case, Halt};

/// The tests that lead to the function without going through another graded one.
pub fn tests_of(function: &str, kata: &Kata, sources: &Sources, all: &[TestFunction]) -> Vec<TestFunction> {
    let program = Program::with_tests(sources);
    let graded: Vec<String> = kata.graded().map(|function| function.name.clone()).collect();
    let reaches = |test: &&TestFunction| {
        let mut definitions = program.definitions.iter();
        let own =
            definitions.find(|found| found.file == test.file && syntax::start_of(&found.node) == test.offset);
        own.is_some_and(|own| {
            program.reached(own, &graded).iter().any(|code| mentions_name(&code.node, function))
        })
    };
    all.iter().filter(reaches).cloned().collect()
}

/// The first test that fails, with its stop: `None` for one that should have panicked.
fn first_failing<'t>(
    rig: &mut Rig,
    check: &Check,
    seed: u64,
    tests: &'t [TestFunction],
) -> Result<Option<(&'t TestFunction, Option<Stop>)>> {
    // A new process, or a test could pass the first time and fail ever after.
    rig.restart()?;
    for test in tests {
        let plan = Planned { case: Case::new(()), seed, transcript: None };
        let stop = rig.play(&test.path, check, &[plan])?.pop().and_then(|played| played.stop);
        let passes = if test.should_panic {
            matches!(stop, Some(Stop::Halted(Halt::Panicked { .. })))
        } else {
            stop.is_none()
        };
        if !passes {
            return Ok(Some((test, stop)));
        }
    }
    Ok(None)
}

fn failed(failure: Failure, nature: &str, stop: Option<Stop>) -> Verdict {
    Verdict::Failed(Box::new(Finding {
        failure,
        chart: None,
        symptom: Symptom::Answers(digest([nature])),
        stop,
    }))
}

pub fn judge(
    hearing: &Hearing,
    rig: &mut Rig,
    part: &Part,
    of: &str,
    tests: &[TestFunction],
) -> Result<Vec<Verdict>> {
    let (kata, Some(first)) = (hearing.key.kata, part.checks.first()) else { return Ok(Vec::new()) };
    if let Some((test, stop)) = first_failing(rig, first, hearing.seed, tests)? {
        let mut failure = stop.as_ref().map_or(Failure::new("It does not panic."), |stop| {
            stops::failure(stop, kata, Some(hearing.submission))
        });
        let name = test.path.rsplit("::").next().unwrap_or_default();
        if !matches!(stop, Some(Stop::NoStandIn { .. })) {
            failure.reason = format!("Your test `{name}` fails, though `{of}` is right. {}", failure.reason);
        }
        let skipped =
            Verdict::Skipped { why: format!("Not run: the tests must first pass on a right `{of}`.") };
        let nature = stop.as_ref().map_or(String::new(), stops::nature);
        return Ok([failed(failure, &nature, stop)]
            .into_iter()
            .chain(vec![skipped; part.checks.len() - 1])
            .collect());
    }
    let mut verdicts = Vec::new();
    for check in &part.checks {
        let (Kind::Tests(wrong), None) = (&check.kind, super::reason_to_skip(part, check, &verdicts)) else {
            verdicts.push(Verdict::Skipped {
                why: super::reason_to_skip(part, check, &verdicts).unwrap_or_default(),
            });
            continue;
        };
        let mut missed = Vec::new();
        for hook in kata.hooks.iter().filter(|hook| wrong.catches.contains(&hook.name)) {
            let with_wrong =
                Check { stand_ins: [(of.to_owned(), hook.name.clone())].into(), ..check.clone() };
            if first_failing(rig, &with_wrong, hearing.seed, tests)?.is_none() {
                missed.push(hook);
            }
        }
        verdicts.push(match missed.first() {
            None => Verdict::Passed { picture: None },
            Some(hook) => {
                let failure =
                    Failure::new(format!("Your tests all pass on a wrong `{of}`. {}", hook.doc).trim_end());
                let names = crate::text::joined(missed.iter().map(|hook| &hook.name), " ");
                failed(failure.helped("Add a test that this one would fail."), &names, None)
            }
        });
    }
    Ok(verdicts)
}
