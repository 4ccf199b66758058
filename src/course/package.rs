//! A kata whose skeleton is an ordinary Cargo package: its settings, its files, and where its tests are.

use crate::files::Files;
use crate::syntax::{self, Sources};
use ra_ap_syntax::SyntaxNode;
use std::collections::{BTreeMap, BTreeSet};

pub(crate) use super::kata::DRIVERS;

pub(crate) const CARGO_TOML: &str = "Cargo.toml";
/// The folder of the student's files.
pub(crate) const SOURCE_FOLDER: &str = "src/";
pub(crate) const TESTS_FOLDER: &str = "tests/";
/// What reports put after the name of a student's file, for the skeleton's copy of it.
pub(crate) const ORIGINAL: &str = " (original)";
pub(crate) const LIBRARY: &str = "src/lib.rs";
pub(crate) const PROGRAM: &str = "src/main.rs";
pub(crate) const BUILD_SCRIPT: &str = "build.rs";
/// The folder of the skeleton that has a folder for each crate that comes with it.
pub(crate) const CRATES_FOLDER: &str = "crates/";

/// What a package's `Cargo.toml` and its `[package]` say.
#[derive(Clone)]
pub(crate) struct Package {
    /// The name by which tests and drivers know the library.
    pub crate_name: String,
    /// The name of the file that cargo builds `src/main.rs` into.
    pub program_name: String,
    pub edition: String,
    pub allows_threads: bool,
    pub allows_unsafe: bool,
    /// The path that the root file has in the course's own repository, if that is another.
    pub original_file: Option<String>,
    /// By their ids, the tests that have the student's work inside them, with the lines that each must keep.
    pub tests_to_finish: BTreeMap<String, Vec<String>>,
    /// The files that have such a test. The student's own copy of their tests runs.
    pub files_with_own_tests: BTreeSet<String>,
    /// The files and folders that are for hidden checks only, whether these name them or not.
    pub(super) hidden_files: Vec<String>,
    /// The files and folders that students get, even if only hidden checks seem to use them.
    pub(super) given_files: Vec<String>,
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

/// What the id of a doc test starts with.
pub(crate) const DOC_PREFIX: &str = "doc::";

/// A crate that `cargo test` would build.
#[derive(Clone)]
pub(crate) struct TestCrate {
    pub root: String,
    /// What the ids of its tests start with. The test's path in the crate follows.
    pub prefix: String,
    /// Whether its tests are inside the student's own files.
    pub is_inside: bool,
}

/// The library, the program, and one crate for each file in `tests/`.
pub(crate) fn test_crates(sources: &Sources) -> Vec<TestCrate> {
    test_crates_with_work(sources, &[])
}

/// The same, where those files of `tests/` that are among `student_files` have the student's code beside their tests.
pub(crate) fn test_crates_with_work(sources: &Sources, student_files: &[String]) -> Vec<TestCrate> {
    let mut crates = Vec::new();
    for root in sources.keys() {
        let prefix = match root.split('/').collect::<Vec<_>>()[..] {
            ["src", "main.rs"] if sources.contains_key(LIBRARY) => "main::".to_owned(),
            ["src", "lib.rs" | "main.rs"] => String::new(),
            ["tests", file] => format!("{}::", file.trim_end_matches(".rs")),
            ["tests", folder, "main.rs"] => format!("{folder}::"),
            _ => continue,
        };
        let is_inside = root.starts_with(SOURCE_FOLDER) || student_files.contains(root);
        crates.push(TestCrate { root: root.clone(), prefix, is_inside });
    }
    crates
}

/// Each function with an attribute such as `#[test]`, by its id, with its file.
pub(crate) fn test_functions(sources: &Sources) -> Vec<(String, String, SyntaxNode)> {
    let mut tests = Vec::new();
    for test_crate in test_crates(sources) {
        for module in syntax::modules(sources, &test_crate.root) {
            let prefix = module
                .path
                .iter()
                .fold(test_crate.prefix.clone(), |prefix, name| format!("{prefix}{name}::"));
            for test in module.items.children().filter(syntax::is_test_function) {
                let id = format!("{prefix}{}", syntax::name_of(&test).unwrap_or_default());
                tests.push((id, module.file.clone(), test));
            }
        }
    }
    tests
}
