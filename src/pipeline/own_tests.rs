//! Judges a student's own tests in a package: they must pass on the reference, and fail on wrong solutions.
//!
//! They are built beside the reference, so nothing that they print or say is shown.

use crate::build::package::build_with_tests;
use crate::build::{BuiltTest, TestKind};
use crate::course::package::{TESTS_FOLDER, rust_files, test_functions};
use crate::course::samples::{Expectation, samples};
use crate::course::{Action, Check, Kata, Part};
use crate::error::{AtPath, Error, Result};
use crate::judge::{Blocker, Finding, Judge, Judged, PartRun, Verdict};
use crate::near_miss::edits::mutations;
use crate::read::Submission;
use crate::result::{Failure, Standing};
use crate::syntax::{self, Definition, DefinitionIndex, Outline, Sources, outline};
use ra_ap_syntax::SyntaxKind;
use std::collections::BTreeSet;

/// Each needs a build, for each student.
const MOST_MUTANTS: usize = 8;
const MOST_MUTANTS_TRIED: usize = 40;
const CACHED: &str = "mutants.json";

/// Someone's tests of one function.
struct OwnTests {
    /// The package's Rust files that hold them, with all else in those.
    files: Sources,
    ids: BTreeSet<String>,
}

impl OwnTests {
    /// The tests that lead to the function, and that did not come with the kata.
    fn of(kata: &Kata, submission: &Submission, code: &Sources, function: &str) -> OwnTests {
        let mut files = rust_files(&kata.split.public_files);
        let given: BTreeSet<String> = test_functions(&files).into_iter().map(|(id, ..)| id).collect();
        files
            .extend(code.iter().map(|(file, text)| (file.clone(), with_helpers_for_tests(kata, file, text))));
        files.extend(
            rust_files(&submission.included).into_iter().filter(|(name, _)| name.starts_with(TESTS_FOLDER)),
        );
        let index = DefinitionIndex::with_tests(&files);
        let name = syntax::last_name(function);
        let mut ids = BTreeSet::new();
        for (id, file, node) in test_functions(&files).into_iter().filter(|(id, ..)| !given.contains(id)) {
            let test = Definition { name: String::new(), file, node };
            if index.reached(&test, &[]).iter().any(|code| syntax::mentions_name(&code.node, name)) {
                ids.insert(id);
            }
        }
        OwnTests { files, ids }
    }

    /// What each test does with this code. `None` if the code does not compile.
    fn with<T>(
        &self,
        judge: &Judge,
        code: &Sources,
        look: impl FnOnce(&Judge, Vec<&BuiltTest>) -> Result<T>,
    ) -> Result<Option<T>> {
        let submission = Submission::of(code.clone());
        let built = build_with_tests(judge.key.inputs(&submission), &self.files)?;
        let package = built.package.as_ref().ok_or_else(Error::bug)?;
        if built.draft.rejected.iter().any(|it| !package.kata_files.contains(&it.unit.file)) {
            return Ok(None);
        }
        let tests = package
            .tests
            .iter()
            .filter(|test| test.kind == TestKind::Function && self.ids.contains(&test.id));
        look(&judge.with_build(&built, judge.permissions.clone()), tests.collect()).map(Some)
    }

    /// How the first test that fails on this code does so.
    fn first_failure(&self, judge: &Judge, code: &Sources) -> Result<Option<Finding>> {
        let first = |judge: &Judge, tests: Vec<&BuiltTest>| {
            tests.iter().find_map(|test| judge.run_alone(test).transpose()).transpose()
        };
        Ok(self.with(judge, code, first)?.flatten())
    }

    /// Keeps the tests that compile with the reference, and gives the id of one that fails there.
    /// One that uses the student's own helpers can't be tried, and so neither counts nor costs.
    fn try_on_reference(&mut self, judge: &Judge) -> Result<Option<String>> {
        let results = self.with(judge, judge.kata.required_reference()?, |judge, tests| {
            tests.iter().map(|test| Ok((test.id.clone(), judge.run_alone(test)?))).collect::<Result<Vec<_>>>()
        })?;
        let mut results = results
            .ok_or_else(|| Error::Fault("the reference does not compile; run `kata verify`".to_owned()))?;
        results.retain(|(_, finding)| !finding.as_ref().is_some_and(Finding::is_compile_error));
        self.ids = results.iter().map(|(id, _)| id.clone()).collect();
        Ok(results.into_iter().find(|(_, finding)| finding.is_some()).map(|(id, _)| id))
    }
}

/// Only test code is built beside the reference. So the functions that the student has added become test code.
fn with_helpers_for_tests(kata: &Kata, file: &str, text: &str) -> String {
    let solved = kata.reference.as_ref().and_then(|reference| reference.get(file));
    let Some(solved) = solved.map(|text| syntax::parse(text)) else { return text.to_owned() };
    let mut edits = syntax::Edits::default();
    for item in
        syntax::parse(text).children().filter(|it| it.kind() == SyntaxKind::FN && !syntax::is_test_code(it))
    {
        if syntax::name_of(&item).is_some_and(|name| syntax::function(&solved, &name).is_none()) {
            edits.insert(syntax::span(item.text_range()).start, "#[cfg(test)] ");
        }
    }
    edits.apply(text)
}

pub(super) fn judge_part<'a>(judge: &Judge, part: &'a Part, function: &str) -> Result<PartRun<'a>> {
    let mut verdicts = Vec::new();
    if !part.is_withheld() {
        let mut own = OwnTests::of(judge.kata, judge.submission, &judge.built.draft.repaired, function);
        let blocked = |standing, reason: String| {
            Ok(PartRun::Blocked(Blocker { standing, failure: Failure::new(reason) }))
        };
        if own.ids.is_empty() {
            return blocked(
                Standing::NotStarted,
                format!("You have not started this part: no #[test] of your own calls `{function}`."),
            );
        }
        let failing = own.try_on_reference(judge)?;
        if own.ids.is_empty() {
            let reason = format!(
                "None of your tests of `{function}` compiles with the instructor's code. Use only what the skeleton has."
            );
            return blocked(Standing::DoesNotCompile, reason);
        }
        for check in &part.checks {
            let failure = match &failing {
                Some(id) => Some(
                    Failure::new(format!("Your test `{id}` fails with a correct `{function}`."))
                        .helped("Does it expect the right answer?"),
                ),
                None => uncaught_bug(judge, &own, check, function)?,
            };
            verdicts.push((check, failure.map_or(Verdict::PASSED, |it| Finding::of_own_tests(it).into())));
        }
    }
    let (passing_helpers, broken_bodies) = Default::default();
    Ok(PartRun::Ran(Judged {
        part,
        passing_helpers,
        verdicts,
        can_stand_in: false,
        notes: Vec::new(),
        broken_bodies,
    }))
}

fn uncaught_bug(judge: &Judge, own: &OwnTests, check: &Check, function: &str) -> Result<Option<Failure>> {
    let Action::OwnTests { wrong } = &check.action else { return Err(Error::bug()) };
    let mut all: Vec<(Sources, String)> = Vec::new();
    if wrong.is_empty() {
        let help = "Add tests for the smallest and the largest input, and for both sides of each limit.";
        all.extend(mutants(judge, function)?.into_iter().map(|code| (code, help.to_owned())));
    } else {
        for sample in samples(judge.kata)?.into_iter().filter(|sample| wrong.contains(&sample.name)) {
            if let Expectation::Loses { hint, .. } = sample.expectation {
                all.push((sample.sources, format!("Add a test that finds it. {hint}")));
            }
        }
    }
    for (code, help) in all {
        if own.first_failure(judge, &code)?.is_none() {
            return Ok(Some(
                Failure::new(format!("All your tests pass with a `{function}` that has a bug.")).helped(help),
            ));
        }
    }
    Ok(None)
}

/// Some of the function's mutants that the reference's own tests catch. So none is the same as the reference.
fn mutants(judge: &Judge, function: &str) -> Result<Vec<Sources>> {
    let entry =
        judge.key.builder.cache.private_entry(&judge.key.entry_name("mutants", function), |entry| {
            let json = serde_json::to_vec(&find_mutants(judge, function)?).writing(entry)?;
            std::fs::write(entry.join(CACHED), json).writing(entry)
        })?;
    serde_json::from_slice(&std::fs::read(entry.join(CACHED)).reading_back(&entry)?).reading_back(&entry)
}

fn find_mutants(judge: &Judge, function: &str) -> Result<Vec<Sources>> {
    let kata = judge.kata;
    let reference = kata.required_reference()?;
    let mut model = OwnTests::of(kata, &Submission::default(), reference, function);
    model.try_on_reference(judge)?;
    let is_it = |item: &outline::Item| {
        item.name == function
            || syntax::last_name(&item.name) == function
            || outline::owner_of(&item.node).as_deref() == Some(function)
    };
    let mut all = Vec::new();
    for (item, _) in Outline::of(reference).functions().filter(|(item, _)| is_it(item)) {
        for mutation in mutations::of(&item.node) {
            let mut mutant = reference.clone();
            mutant.insert(item.file.clone(), mutation.applied_to(&reference[&item.file]));
            all.push(mutant);
        }
    }
    let mut caught = Vec::new();
    for mutant in spread(all, MOST_MUTANTS_TRIED) {
        // One that hangs would take the whole time limit, for each student.
        if model.first_failure(judge, &mutant)?.is_some_and(|finding| !finding.is_slow()) {
            caught.push(mutant);
        }
    }
    if caught.is_empty() {
        return Err(Error::Fault(format!(
            "no test in {} catches a small change of `{function}`; add your own tests of it there, or name wrong solutions in `catches`",
            kata.path("solutions", "")
        )));
    }
    Ok(spread(caught, MOST_MUTANTS))
}

/// At most `count` of the items, from all over the list.
fn spread<T>(items: Vec<T>, count: usize) -> Vec<T> {
    let length = items.len();
    let chosen: BTreeSet<usize> = (0..count).map(|number| number * length / count).collect();
    items.into_iter().enumerate().filter(|(at, _)| chosen.contains(at)).map(|(_, item)| item).collect()
}
