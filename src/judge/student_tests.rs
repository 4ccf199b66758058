//! Judges a student's own tests: they must pass on a right function, and earn points by failing on wrong ones.

use super::parts::Judge;
use super::recording::Planned;
use super::runner::{Callee, CaseRunner};
use super::signs::Sign;
use super::stops;
use super::verdict::{Finding, Verdict};
use crate::build::TestFunction;
use crate::course::{Function, Hook, Kata, StandIn};
use crate::error::{Error, Result};
use crate::result::Failure;
use crate::sandbox::Stop;
use crate::syntax::{self, Definition, DefinitionIndex, Sources, mentions_name};
use crate::wire::{Case, Halt};
use ra_ap_syntax::SyntaxKind;

/// The tests that lead to the function without going through another graded one.
pub fn tests_of(function: &str, kata: &Kata, sources: &Sources, all: &[TestFunction]) -> Vec<TestFunction> {
    let program = DefinitionIndex::with_tests(sources);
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

/// How far the tests have got on a right function, which comes before any check.
enum OnRightCode {
    NotRun,
    Pass,
    Fail { function: String },
}

/// Judges the checks of a part that is made of the student's tests.
pub(super) struct TestJudge<'a> {
    tests: &'a [TestFunction],
    on_right_code: OnRightCode,
    /// One for each test that tries an input outside those stated. From that call on, it does not count.
    pub notes: Vec<String>,
}

/// The first test of a run that fails.
struct FailedTest<'a> {
    test: &'a TestFunction,
    stop: Stop,
}

impl<'a> TestJudge<'a> {
    pub fn new(tests: &'a [TestFunction]) -> TestJudge<'a> {
        TestJudge { tests, on_right_code: OnRightCode::NotRun, notes: Vec::new() }
    }

    pub fn reason_to_skip(&self) -> Option<String> {
        let OnRightCode::Fail { function } = &self.on_right_code else { return None };
        Some(format!("Not run: your tests must first pass with a correct `{function}`."))
    }

    /// Passes if some test fails on each of the wrong functions.
    pub fn check(
        &mut self,
        judge: &Judge,
        runner: &mut CaseRunner,
        of: &Function,
        wrong: &[Hook],
    ) -> Result<Verdict> {
        if matches!(self.on_right_code, OnRightCode::NotRun) {
            if let Some(failed) = self.run(judge, runner, &[])? {
                self.on_right_code = OnRightCode::Fail { function: of.name().to_owned() };
                return Ok(fails_on_right_code(judge, failed, of).into());
            }
            self.on_right_code = OnRightCode::Pass;
        }
        let mut uncaught = Vec::new();
        for hook in wrong {
            if self.run(judge, runner, &[StandIn { helper: of.clone(), hook: hook.clone() }])?.is_none() {
                uncaught.push(hook);
            }
        }
        let Some(example) = uncaught.first() else { return Ok(Verdict::PASSED) };
        let reason =
            format!("All your tests pass with a `{}` that has a bug. {}", of.name(), example.signature.doc);
        let failure = Failure::new(reason.trim_end()).helped("Add a test that finds this bug.");
        let sign = Sign::Uncaught(uncaught.iter().map(|hook| hook.name().to_owned()).collect());
        Ok(Finding::new(failure, sign.symptom()).into())
    }

    fn run(
        &mut self,
        judge: &Judge,
        runner: &mut CaseRunner,
        stand_ins: &[StandIn],
    ) -> Result<Option<FailedTest<'a>>> {
        // A new process, or a test could pass the first time and fail ever after.
        runner.restart()?;
        for test in self.tests {
            let number = runner.probe.program().number_of(&test.path).ok_or_else(Error::bug)?;
            let callee = Callee { number, may_exit: false, stand_ins, has_property: false };
            let plan = Planned { case: Case::new(()), seed: judge.seed, transcript: None };
            match runner.play_one(callee, &plan)?.stop {
                Some(Stop::BadCall { function, args, objection }) if stand_ins.is_empty() => {
                    let args = crate::text::joined(args.iter().map(syntax::literal::shown), ", ");
                    let (name, why) = (short_name(test), stops::why_invalid(&objection));
                    self.notes.push(format!(
                        "Your test `{name}` calls `{function}({args})`, which is not valid, so the rest of that test does not count. {why}"
                    ));
                }
                None | Some(Stop::BadCall { .. }) => {}
                Some(stop) => return Ok(Some(FailedTest { test, stop })),
            }
        }
        Ok(None)
    }
}

fn fails_on_right_code(judge: &Judge, FailedTest { test, stop }: FailedTest, of: &Function) -> Finding {
    let mut failure = stops::failure(&stop, judge.kata, Some(judge.code()));
    if !matches!(stop, Stop::NoStandIn { .. }) {
        let name = short_name(test);
        // A test fails by a panic, so that says nothing of the student's other code.
        let how = if matches!(stop, Stop::Halted(Halt::Panicked { .. })) && !failure.is_compile_error() {
            ""
        } else {
            &failure.reason
        };
        failure.reason =
            format!("Your test `{name}` fails with a correct `{}`. {how}", of.name()).trim_end().to_owned();
    }
    Finding::stopped(failure, stop)
}
