//! Compares our result for each of a package's tests with that of the real `cargo test`.

use crate::compiler::{Builder, CargoTest, CargoTests, TestResult};
use crate::course::doc_examples::{Example, examples};
use crate::course::package::{DOC_PREFIX, rust_files, test_crates};
use crate::course::{Kata, Symptom};
use crate::error::Result;
use crate::files::Files;
use crate::judge::symptom_of_stop;
use crate::sandbox::Stop;
use crate::syntax::{self, Sources};
use std::collections::BTreeMap;

/// What the id of a doc test starts with, if only the solution has it.
pub(super) const ADDED_DOC_PREFIX: &str = "doc_hidden::";

/// Our result for one test.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OurResult {
    Passed,
    Failed,
    /// Cargo does not run it: it was left out, or it met a limit, of which cargo has none. Or it reached a `todo!()`,
    /// which never passes here.
    NotCompared,
}

impl OurResult {
    pub fn of_failure(symptom: Option<&Symptom>) -> OurResult {
        let limits = [Stop::Endless, Stop::Flood, Stop::Memory, Stop::Blocked].map(symptom_of_stop);
        if symptom.is_some_and(|it| limits.contains(it)) { OurResult::NotCompared } else { OurResult::Failed }
    }
}

/// The ids of the tests on which the two differ.
#[derive(Default)]
pub(super) struct Differences {
    pub pass_only_here: Vec<String>,
    pub pass_only_under_cargo: Vec<String>,
    /// Tests that pass under cargo, and for which we have no result.
    pub missing: Vec<String>,
}

pub(super) struct CargoJudge<'a>(CargoTests<'a>);

impl<'a> CargoJudge<'a> {
    pub fn new(builder: &'a Builder) -> Result<CargoJudge<'a>> {
        CargoTests::new(builder).map(CargoJudge)
    }

    /// Has cargo test the kata's package with this code in it. `ours` has our results, by the ids that cargo's tests have.
    pub fn compare(
        &self,
        kata: &Kata,
        code: &Sources,
        ours: &BTreeMap<String, OurResult>,
    ) -> Result<Differences> {
        let mut files = kata.skeleton_files();
        let given_examples = examples(&files);
        files.extend(code.iter().map(|(name, text)| (name.clone(), text.clone().into_bytes())));
        let ids = Ids { examples: examples(&files), given_examples, files: &files };
        let may_run = |test: &CargoTest| ours.get(&ids.of(test)) != Some(&OurResult::NotCompared);
        let tests = self.0.run(&files, &may_run)?;
        // An example that is written with `\n` has no line to find it by.
        let has_all_examples = tests.iter().filter(|test| test.root.is_none()).count() <= ids.examples.len();

        let mut differences = Differences::default();
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        for test in &tests {
            let mut id = ids.of(test);
            let count = counts.entry(id.clone()).or_default();
            *count += 1;
            if ours.contains_key(&format!("{id}#{count}")) {
                id = format!("{id}#{count}");
            }
            let (same, other, list) = match ours.get(&id) {
                Some(OurResult::NotCompared) => continue,
                None if id == test.name && test.root.is_none() && has_all_examples => continue,
                Some(OurResult::Passed) => {
                    (TestResult::Passed, TestResult::Failed, &mut differences.pass_only_here)
                }
                Some(OurResult::Failed) => {
                    (TestResult::Failed, TestResult::Passed, &mut differences.pass_only_under_cargo)
                }
                None => (TestResult::Failed, TestResult::Passed, &mut differences.missing),
            };
            // Under cargo, a test that fails may spoil those after it, or end the whole run.
            if test.result != same && (test.result == TestResult::Passed || self.0.run_alone(test)? == other)
            {
                list.push(id);
            }
        }
        Ok(differences)
    }
}

/// Gives cargo's tests our ids.
struct Ids<'a> {
    files: &'a Files,
    examples: Vec<Example>,
    /// Those of the skeleton.
    given_examples: Vec<Example>,
}

impl Ids<'_> {
    /// It is cargo's own name for a test that we don't find.
    fn of(&self, test: &CargoTest) -> String {
        let id = match &test.root {
            Some(root) => {
                let crates = test_crates(&rust_files(self.files));
                crates.iter().find(|it| it.root == *root).map(|it| format!("{}{}", it.prefix, test.name))
            }
            None => self.of_doc_test(test),
        };
        id.unwrap_or_else(|| test.name.clone())
    }

    fn of_doc_test(&self, test: &CargoTest) -> Option<String> {
        let (file, line) = test.place()?;
        let file = syntax::resolved(&file.replace('\\', "/"));
        let is_there =
            |example: &&Example| example.file == file && (example.line..=example.line + 1).contains(&line);
        let example = self.examples.iter().rfind(is_there)?;
        let mut same: Vec<&Example> =
            self.given_examples.iter().filter(|given| given.is_same_as(example)).collect();
        same.sort_by_key(|given| given.name != example.name);
        Some(match same.first() {
            Some(given) => format!("{DOC_PREFIX}{}", given.name),
            None => format!("{ADDED_DOC_PREFIX}{}", example.name),
        })
    }
}
