//! The kata's own code that is built with a submission: its tests and its drivers.

use super::doc_tests;
use crate::course::Kata;
use crate::course::doc_examples::examples;
use crate::course::package::{
    self, CRATES_FOLDER, DOC_PREFIX, DRIVERS, ORIGINAL, PROGRAM, Package, SOURCE_FOLDER, TestCrate,
    test_crates_with_work,
};
use crate::files::Files;
use crate::read::Submission;
use crate::syntax::{self, Module, Sources, span};
use ra_ap_syntax::{SyntaxKind, SyntaxNode};
use std::collections::{BTreeMap, BTreeSet};

/// The root of the crate that holds the doc tests.
pub(super) const DOC_ROOT: &str = "__kata_doc_tests.rs";

/// Tests with one of these in their text start the package's own program.
const STARTS_PROGRAM: [&str; 4] = ["CARGO_BIN_EXE_", "cargo_bin", "target/debug/", "trycmd"];

pub(crate) fn starts_program(tests: &str) -> bool {
    STARTS_PROGRAM.iter().any(|sign| tests.contains(sign))
}

/// Which of the kata's checks a build is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Checks {
    /// No hidden test or driver is in this build, so what it shows is safe to show.
    Public,
    Hidden,
    /// Every test in the package, whether a check names it or not.
    AllTests,
}

/// The tests that one of the skeleton's modules has inside it.
pub(super) struct InsideTests {
    /// The root file of its crate.
    pub root: String,
    pub module: Vec<String>,
    /// The skeleton's text, with spaces in place of all but these tests.
    pub text: String,
    pub skeleton_file: String,
    pub position: Position,
}

/// Where test code goes in the student's module.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Position {
    /// For macros, which only the modules that are declared after them can use.
    Start,
    End,
}

impl Position {
    fn of(item: &SyntaxNode) -> Position {
        let has_macros = syntax::attributes(item).any(|(_, text)| text == "#[macro_use]");
        if has_macros || item.kind() == SyntaxKind::MACRO_RULES { Position::Start } else { Position::End }
    }
}

#[derive(Default)]
pub(super) struct KataCode {
    /// The code that has a file of its own.
    pub sources: Sources,
    /// What a report calls each file that we make.
    pub names: BTreeMap<String, String>,
    pub inside: Vec<InsideTests>,
    /// The crates whose tests are wanted.
    pub crates: Vec<TestCrate>,
    /// The files that tests may read.
    pub fixtures: Files,
    /// The source of each example that must not compile, by its test's id.
    pub must_not_compile: BTreeMap<String, String>,
    /// The tests outside `src/` start the package's own program.
    pub starts_program: bool,
    /// The student's code may be another one with `--test`, so it must be built without that too.
    pub differs_in_tests: bool,
}

impl KataCode {
    pub fn of(kata: &Kata, package: &Package, checks: Checks) -> KataCode {
        let is_public = checks == Checks::Public;
        let (files, drivers) = if is_public {
            let split = kata.split.clone();
            (split.public_files, split.public_drivers)
        } else {
            (kata.skeleton_files(), kata.trusted(DRIVERS).map(str::to_owned))
        };
        let skeleton = package::rust_files(&files);
        let mut code = KataCode { fixtures: package::fixtures(files.clone()), ..KataCode::default() };

        let is_wanted = |prefix: &str| {
            checks == Checks::AllTests
                || kata.tests().any(|test| test.hidden != is_public && test.id.starts_with(prefix))
        };
        for test_crate in test_crates_with_work(&skeleton, &kata.student_files)
            .into_iter()
            .filter(|it| is_wanted(&it.prefix))
        {
            code.add_crate(kata, package, test_crate, &skeleton);
        }
        if is_wanted(DOC_PREFIX) {
            code.add_doc_tests(kata, checks, &files, &package.crate_name);
        }
        code.starts_program = skeleton.contains_key(PROGRAM)
            && code
                .sources
                .iter()
                .any(|(name, text)| !name.starts_with(SOURCE_FOLDER) && starts_program(text));
        if let Some(drivers) = drivers.filter(|_| !kata.functions.is_empty()) {
            code.sources.insert(DRIVERS.to_owned(), drivers);
        }
        code
    }

    /// Takes out the `#[test]` functions that none of these ids can mean, and that no other code names.
    pub fn keep_only_tests(&mut self, ids: &BTreeSet<String>) {
        let wanted: BTreeSet<&str> = ids.iter().flat_map(|id| syntax::split_into_words(id)).collect();
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        for word in self.sources.values().flat_map(|text| syntax::split_into_words(text)) {
            *counts.entry(word.to_owned()).or_default() += 1;
        }
        for text in self.sources.values_mut() {
            for test in syntax::outermost(&syntax::parse(text), &[SyntaxKind::FN]) {
                let name = syntax::name_of(&test).unwrap_or_default();
                let is_test = syntax::attributes(&test).any(|(_, attribute)| attribute == "#[test]");
                if is_test && !wanted.contains(name.as_str()) && counts.get(&name) == Some(&1) {
                    syntax::blank(text, span(test.text_range()));
                }
            }
        }
    }

    /// The submission with this code added, so that a report can point into both.
    pub fn joined_with(&self, submission: &Submission) -> Submission {
        let mut joined = submission.clone();
        joined.sources.extend(self.sources.clone());
        joined.names.extend(self.names.clone());
        joined
    }

    /// Adds a file that is made from one of the student's files, as the skeleton has it.
    pub fn add_made_file(&mut self, name: String, text: String, skeleton_file: &str) {
        self.names.insert(name.clone(), format!("{skeleton_file}{ORIGINAL}"));
        self.sources.insert(name, text);
    }

    fn add_crate(&mut self, kata: &Kata, package: &Package, test_crate: TestCrate, skeleton: &Sources) {
        if !test_crate.root.starts_with(SOURCE_FOLDER) {
            // A test may reach its helpers by `include!` or `#[path]`, so all of the folder is there.
            let outside = skeleton
                .iter()
                .filter(|(name, _)| !kata.is_students_code(name) && !name.starts_with(CRATES_FOLDER));
            self.sources.extend(outside.map(|(name, text)| (name.clone(), text.clone())));
        }
        let known = self.inside.len();
        let mut has_other_tests = !test_crate.is_inside;
        for module in syntax::modules(skeleton, &test_crate.root).into_iter().filter(|_| test_crate.is_inside)
        {
            let text = &skeleton[&module.file];
            // Where the student's copy of the tests runs, only the hidden ones are added.
            let students_copy = kata
                .skeleton
                .get(&module.file)
                .filter(|_| package.files_with_own_tests.contains(&module.file));
            has_other_tests |= students_copy.is_some();
            if !module.is_test {
                for position in [Position::Start, Position::End] {
                    self.inside.extend(inside_tests(
                        &test_crate.root,
                        &module,
                        text,
                        position,
                        students_copy,
                    ));
                }
            } else if !module.is_inline() && students_copy.is_none() {
                self.add_made_file(module.file.clone(), text.clone(), &module.file);
            }
        }
        if has_other_tests || self.inside.len() > known {
            self.crates.push(test_crate);
        }
    }

    fn add_doc_tests(&mut self, kata: &Kata, checks: Checks, files: &Files, library: &str) {
        let mut tests_by_file = Sources::new();
        for mut example in examples(files) {
            let id = format!("{DOC_PREFIX}{}", example.name);
            if checks != Checks::AllTests {
                if kata.tests().all(|check| check.id != id) {
                    continue;
                }
                // An example that a check names is run, whatever the features are.
                example.conditions.clear();
            }
            if example.must_not_compile() {
                self.must_not_compile.insert(id, doc_tests::program(&example, library));
            }
            doc_tests::add_test(tests_by_file.entry(example.file.clone()).or_default(), &example);
        }
        if tests_by_file.is_empty() {
            return;
        }
        let mut root = doc_tests::import_of_macros(library);
        for (file, tests) in tests_by_file {
            let name = format!("{file}.__kata_doc.rs");
            root += &format!("include!({name:?});\n");
            self.add_made_file(name, tests, &file);
        }
        self.sources.insert(DOC_ROOT.to_owned(), root);
        self.crates.push(TestCrate {
            root: DOC_ROOT.to_owned(),
            prefix: DOC_PREFIX.to_owned(),
            is_inside: false,
        });
    }
}

fn inside_tests(
    root: &str,
    module: &Module,
    whole: &str,
    position: Position,
    students_copy: Option<&String>,
) -> Option<InsideTests> {
    let given = Vec::from_iter(
        students_copy
            .iter()
            .flat_map(|copy| syntax::parse(copy).descendants())
            .filter_map(|it| syntax::name_of(&it)),
    );
    let is_hidden = |item: &SyntaxNode| syntax::name_of(item).is_some_and(|name| !given.contains(&name));
    let is_wanted =
        |item: &SyntaxNode| Position::of(item) == position && (students_copy.is_none() || is_hidden(item));
    let mut text = whole.to_owned();
    let mut done = 0;
    for item in module.items.children().filter(|it| syntax::is_test_code(it) && is_wanted(it)) {
        let range = span(item.text_range());
        syntax::blank(&mut text, done..range.start);
        done = range.end;
    }
    if done == 0 {
        return None;
    }
    text.truncate(done);
    Some(InsideTests {
        root: root.to_owned(),
        module: module.path.clone(),
        text,
        skeleton_file: module.file.clone(),
        position,
    })
}
