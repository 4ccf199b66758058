//! A kata whose skeleton is an ordinary Cargo package, and the settings that only such a kata has.

use super::lints::{LintPrice, Linter};
use super::program::ProgramRun;
use super::{Check, Kata, Part};
use crate::files::Files;
use crate::syntax::Sources;
use std::collections::BTreeMap;

pub(crate) use super::kata::DRIVERS;

pub(crate) const CARGO_TOML: &str = "Cargo.toml";
/// The folder of the student's files.
pub(crate) const SOURCE_FOLDER: &str = "src/";
pub(crate) const TESTS_FOLDER: &str = "tests/";
/// What reports put after the name of a student's file, for the skeleton's copy of it.
pub(crate) const ORIGINAL: &str = " (original)";
pub(crate) const LIBRARY: &str = "src/lib.rs";
pub(crate) const PROGRAM: &str = "src/main.rs";

/// What a package's `Cargo.toml` and its `kata.toml` say. The released `Kata` has no room for it.
#[derive(Clone)]
pub(crate) struct Package {
    /// The name by which tests and drivers know the library.
    pub crate_name: String,
    pub edition: String,
    /// The features that are on.
    pub features: Vec<String>,
    pub allows_threads: bool,
    pub allows_unsafe: bool,
    /// The files and folders that are for hidden checks only, whether these name them or not.
    pub(super) hidden_files: Vec<String>,
    /// The files and folders that students get, even if only hidden checks seem to use them.
    pub(super) given_files: Vec<String>,
    pub lint_price: Option<LintPrice>,
    /// By the ids of the part and of the check.
    pub(super) checks: BTreeMap<(String, String), PackageCheck>,
}

/// A check that calls no function.
#[derive(Clone)]
pub(crate) enum PackageCheck {
    /// Runs the instructor's `#[test]` whose path is the check's id.
    Test,
    /// Passes if all of the student's code compiles.
    Compiles,
    /// Runs the whole program, once for each of these.
    Program(Vec<ProgramRun>),
    /// Passes if the tool has no warning about the code that the student wrote.
    Lint(Linter),
}

impl Package {
    /// `None` for a check that calls a driver.
    pub fn check(&self, part: &Part, check: &Check) -> Option<&PackageCheck> {
        self.checks.get(&(part.id.clone(), check.id.clone()))
    }

    pub fn all_checks(&self) -> impl Iterator<Item = &PackageCheck> {
        self.checks.values()
    }

    /// The linters of the checks, and then those of the deduction.
    pub fn linters(&self) -> Vec<&Linter> {
        let mut linters = Vec::new();
        for check in self.checks.values() {
            if let PackageCheck::Lint(linter) = check {
                linters.push(linter);
            }
        }
        linters.extend(self.lint_price.iter().flat_map(|price| &price.linters));
        linters
    }

    /// The checks that run a test.
    pub fn tests<'a>(&self, kata: &'a Kata) -> Vec<&'a Check> {
        let mut tests = Vec::new();
        for part in &kata.parts {
            let is_test = |check: &&Check| matches!(self.check(part, check), Some(PackageCheck::Test));
            tests.extend(part.checks.iter().filter(is_test));
        }
        tests
    }
}

/// Whether a report's name for a file is that of the kata's own code, and not of a file that was handed in.
pub(crate) fn is_katas_own_file(shown: &str) -> bool {
    shown.starts_with(TESTS_FOLDER) || shown.ends_with(ORIGINAL) || shown == DRIVERS
}

/// The Rust files among a package's files.
pub(crate) fn rust_files(files: &Files) -> Sources {
    let mut sources = Sources::new();
    for (name, bytes) in files.iter().filter(|(name, _)| name.ends_with(".rs")) {
        sources.insert(name.clone(), String::from_utf8_lossy(bytes).into_owned());
    }
    sources
}

/// The files among a package's that its tests may read: all but the code.
pub(crate) fn fixtures(mut files: Files) -> Files {
    files.retain(|name, _| !name.ends_with(".rs"));
    files
}

impl Kata {
    /// Whether the skeleton is a Cargo package. The files of any other kata are in no folder.
    pub(crate) fn is_package(&self) -> bool {
        self.root_file.starts_with(SOURCE_FOLDER)
    }

    /// The skeleton's files, by their paths in the package. They include the hidden tests, and no backup.
    pub(crate) fn package_files(&self) -> Files {
        let files = self.folder("skeleton").filter(|(name, _)| !self.is_backup(name));
        files.map(|(name, bytes)| (name.to_owned(), bytes.to_vec())).collect()
    }
}
