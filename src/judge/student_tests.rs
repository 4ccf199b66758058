//! Judges a student's own tests: they must pass on a right function, and earn points by failing on wrong ones.

use super::key::Planned;
use super::rig::Rig;
use super::signs::Sign;
use super::{Finding, Hearing, Verdict, stops};
use crate::build::TestFunction;
use crate::course::{Check, Kata, Kind, Part};
use crate::error::Result;
use crate::result::Failure;
use crate::run::Stop;
use crate::syntax::reach::{Definition, Program, mentions_name};
use crate::syntax::{self, Sources};
use crate::wire::Case;
use ra_ap_syntax::SyntaxKind;

/// The tests that lead to the function without going through another graded one.
pub fn tests_of(function: &str, kata: &Kata, sources: &Sources, all: &[TestFunction]) -> Vec<TestFunction> {
    let program = Program::with_tests(sources);
    let graded: Vec<String> = kata.graded().map(|function| function.name.clone()).collect();
    let leads_to_function = |test: &&TestFunction| {
        let Some(own) = definition_of(test, sources) else { return false };
        program.reached(&own, &graded).iter().any(|code| mentions_name(&code.node, function))
    };
    all.iter().filter(leads_to_function).cloned().collect()
}

/// The test's function, or the macro that makes it.
fn definition_of(test: &TestFunction, sources: &Sources) -> Option<Definition> {
    let root = syntax::parse(sources.get(&test.file)?);
    let name = syntax::tokens(&root).find(|token| syntax::span(token.text_range()).end > test.offset)?;
    let node = name.parent_ancestors().find(|node| {
        matches!(node.kind(), SyntaxKind::FN | SyntaxKind::MACRO_CALL | SyntaxKind::MACRO_RULES)
    })?;
    Some(Definition { name: name.text().to_owned(), file: test.file.clone(), node })
}

fn short_name(test: &TestFunction) -> &str {
    test.path.rsplit("::").next().unwrap_or_default()
}

/// How a run of all the tests went.
#[derive(Default)]
struct TestRun<'t> {
    /// The run ends at this test.
    failed: Option<(&'t TestFunction, Stop)>,
    /// A note for each test that tries an input outside those stated. From that call on, it does not count.
    left_out: Vec<String>,
}

fn run_tests<'t>(rig: &mut Rig, check: &Check, seed: u64, tests: &'t [TestFunction]) -> Result<TestRun<'t>> {
    // A new process, or a test could pass the first time and fail ever after.
    rig.restart()?;
    let mut run = TestRun::default();
    for test in tests {
        let plan = Planned { case: Case::new(()), seed, transcript: None };
        let played = rig.play(&test.path, check, &[plan])?.pop();
        match played.and_then(|played| played.stop) {
            None => {}
            Some(Stop::BadCall { function, args, why }) => {
                let args = crate::text::joined(args.iter().map(syntax::literal::shown), ", ");
                let name = short_name(test);
                run.left_out
                    .push(format!("Your test `{name}` does not count from `{function}({args})` on. {why}"));
            }
            Some(stop) => {
                run.failed = Some((test, stop));
                break;
            }
        }
    }
    Ok(run)
}

fn failed(failure: Failure, sign: &Sign, stop: Option<Stop>) -> Verdict {
    Verdict::Failed(Box::new(Finding { failure, chart: None, symptom: sign.symptom(), stop }))
}

pub fn judge(
    hearing: &Hearing,
    rig: &mut Rig,
    part: &Part,
    of: &str,
    tests: &[TestFunction],
    notes: &mut Vec<String>,
) -> Result<Vec<Verdict>> {
    let Some(first) = part.checks.iter().min_by_key(|check| check.hidden) else { return Ok(Vec::new()) };
    let on_right_code = run_tests(rig, first, hearing.seed, tests)?;
    notes.extend(on_right_code.left_out);
    let Some((test, stop)) = on_right_code.failed else {
        return super::judge_checks(part, rig, |rig, check| judge_check(hearing, rig, check, of, tests));
    };
    let mut failure = stops::failure(&stop, hearing.key.kata, Some(hearing.submission));
    if !matches!(stop, Stop::NoStandIn { .. }) {
        let name = short_name(test);
        failure.reason = format!("Your test `{name}` fails, though `{of}` is right. {}", failure.reason);
    }
    let sign = Sign::Stopped { stop: stop.clone(), transcript: String::new() };
    let verdicts = part.checks.iter().map(|check| {
        if check.id == first.id {
            failed(failure.clone(), &sign, Some(stop.clone()))
        } else {
            Verdict::Skipped { why: format!("Not run: the tests must first pass on a right `{of}`.") }
        }
    });
    Ok(verdicts.collect())
}

/// Passes if some test fails on each of the check's wrong functions.
fn judge_check(
    hearing: &Hearing,
    rig: &mut Rig,
    check: &Check,
    of: &str,
    tests: &[TestFunction],
) -> Result<Verdict> {
    let Kind::Tests(wrong) = &check.kind else { return Err(crate::error::Error::bug()) };
    let mut uncaught = Vec::new();
    for hook in hearing.key.kata.hooks.iter().filter(|hook| wrong.catches.contains(&hook.name)) {
        let with_wrong = Check { stand_ins: [(of.to_owned(), hook.name.clone())].into(), ..check.clone() };
        if run_tests(rig, &with_wrong, hearing.seed, tests)?.failed.is_none() {
            uncaught.push(hook);
        }
    }
    let Some(example) = uncaught.first() else { return Ok(Verdict::Passed { picture: None }) };
    let reason = format!("Your tests all pass on a wrong `{of}`. {}", example.doc);
    let failure = Failure::new(reason.trim_end()).helped("Add a test that this one would fail.");
    let sign = Sign::Uncaught(uncaught.iter().map(|hook| hook.name.clone()).collect());
    Ok(failed(failure, &sign, None))
}
