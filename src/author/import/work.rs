//! Finds which of an exercise's files are the student's work, and which tests are about it.

use super::layout::is_student_file;
use super::trial::Reached;
use crate::course::package::{LIBRARY, PROGRAM, TESTS_FOLDER, rust_files, test_crates};
use crate::error::{Error, Result};
use crate::files::{Files, slashed};
use crate::syntax::{self, Outline, Sources};
use ra_ap_syntax::SyntaxKind;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// What `--work` names, by paths in the package.
#[derive(Clone, Default)]
pub(super) struct Chosen(Vec<String>);

impl Chosen {
    /// A path may lead from the package's folder, or from the current one.
    pub fn of(paths: &[PathBuf], package: &Path, skeleton: &Files) -> Result<Chosen> {
        let mut chosen = Vec::new();
        for path in paths {
            let found = dunce::canonicalize(package.join(path)).or_else(|_| dunce::canonicalize(path)).ok();
            let inside = found.and_then(|found| found.strip_prefix(package).ok().map(slashed));
            let has_code = |inside: &String| {
                skeleton.keys().any(|name| may_be_work(name) && Path::new(name).starts_with(inside))
            };
            let Some(inside) = inside.filter(has_code) else {
                return Err(Error::Usage(format!(
                    "--work names {}, and the package has no Rust file there; give a file or a folder in its src/ or tests/",
                    path.display()
                )));
            };
            chosen.push(inside);
        }
        Ok(Chosen(chosen))
    }

    pub fn is_all(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, file: &str) -> bool {
        self.0.iter().any(|path| Path::new(file).starts_with(path))
    }

    /// The ids of the tests that are about other code. Since reach goes by names, a test must see the work's module too.
    pub fn other_tests(&self, reached: &BTreeMap<String, Reached>, skeleton: &Files) -> BTreeSet<String> {
        let names: Vec<&str> = self.0.iter().map(|path| syntax::module_name(path)).collect();
        let sources = rust_files(skeleton);
        let naming: BTreeSet<&String> =
            sources.iter().filter(|(_, text)| syntax::has_word(text, &names)).map(|(file, _)| file).collect();
        let names_it = |test: &Reached| naming.contains(&test.file);
        let reaches_it = |test: &Reached| test.all.iter().any(|item| self.has(&item.file));
        let is_named_anywhere =
            reached.values().any(|test| self.has(&test.file) || (names_it(test) && reaches_it(test)));
        let is_about_it = |test: &Reached| {
            let is_to_be_written = names_it(test) && test.all.is_empty();
            self.has(&test.file)
                || is_to_be_written
                || (reaches_it(test) && (names_it(test) || !is_named_anywhere))
        };
        reached.iter().filter(|(_, test)| !is_about_it(test)).map(|(id, _)| id.clone()).collect()
    }
}

fn may_be_work(name: &str) -> bool {
    is_student_file(name) || (name.starts_with(TESTS_FOLDER) && name.ends_with(".rs"))
}

/// The files that a student edits, with the crate roots first. If the exercise says which are `edited`, only those follow.
pub(super) fn student_files(
    skeleton: &Files,
    solution: &Files,
    library: &str,
    chosen: &Chosen,
    edited: &[String],
) -> Vec<String> {
    let (given, solved) = (rust_files(skeleton), rust_files(solution));
    let is_root = |name: &String| name == LIBRARY || name == PROGRAM;
    let mut names: Vec<String> = given.keys().filter(|name| is_student_file(name)).cloned().collect();
    names.retain(|name| is_root(name) || edited.is_empty() || edited.contains(name));
    names.sort_by_key(|name| !is_root(name));
    let roots = test_crates(&given).into_iter().filter(|it| !it.is_inside).map(|it| it.root);
    if !chosen.is_all() {
        names.extend(roots);
        names.retain(|name| chosen.has(name));
        return names;
    }
    let uses_library = |root: &String| {
        let modules = syntax::modules(&given, root);
        given.contains_key(LIBRARY) && modules.iter().any(|it| syntax::has_word(&given[&it.file], &[library]))
    };
    let (of_library, alone): (Vec<String>, Vec<String>) = roots.partition(uses_library);
    let mut beside_tests: Vec<String> =
        alone.into_iter().filter(|root| has_work(root, &given, &solved)).collect();
    beside_tests.extend(of_library.iter().filter(|root| has_stub(root, &given)).cloned());
    if !beside_tests.is_empty() {
        // Then `src/` is often only a place to try things out.
        let has_tests = |name: &String| syntax::has_word(&given[name], &["test"]);
        let is_tested = solved.is_empty() && (!of_library.is_empty() || names.iter().any(has_tests));
        if !is_tested && !names.iter().any(|name| has_stub(name, &given) || is_changed(name, &given, &solved))
        {
            names.clear();
        }
    }
    [names, beside_tests].concat()
}

/// Whether a file of tests that uses no library has the code that it tests, or is to get it.
fn has_work(file: &String, given: &Sources, solved: &Sources) -> bool {
    let text = &given[file];
    if crate::build::package::starts_program(text) {
        return false;
    }
    if !solved.is_empty() {
        return is_changed(file, given, solved);
    }
    let is_own_import = |node: ra_ap_syntax::SyntaxNode| {
        node.kind() == SyntaxKind::USE
            && syntax::words(&node).iter().any(|word| word == "super" || word == "crate")
    };
    has_stub(file, given)
        || !given.contains_key(LIBRARY)
        || syntax::parse(text).descendants().any(is_own_import)
}

fn code_of(file: &String, sources: &Sources) -> Outline {
    Outline::of(&sources.get(file).map(|text| (file.clone(), text.clone())).into_iter().collect())
}

fn has_stub(file: &String, given: &Sources) -> bool {
    let is_todo = |word: &String| word == "todo" || word == "unimplemented";
    code_of(file, given).functions().any(|(item, _)| syntax::words(&item.node).iter().any(is_todo))
}

/// Whether the solution has other code in the file, not counting tests.
fn is_changed(file: &String, given: &Sources, solved: &Sources) -> bool {
    let words =
        |sources| Vec::from_iter(code_of(file, sources).items.iter().map(|item| syntax::words(&item.node)));
    solved.contains_key(file) && words(given) != words(solved)
}
