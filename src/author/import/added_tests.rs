//! Makes hidden tests of those that the solution adds to the exercise's own files, and to its documentation.
//!
//! Each file or module of them is copied under a new name, without the tests that the exercise has, and without those
//! that need something which only this solution has.

use super::exercise::Exercise;
use super::kata_toml::Test;
use super::own_names::own_names;
use super::trial::{Code, Trial};
use super::{Notes, checks};
use crate::author::cargo_judge::ADDED_DOC_PREFIX;
use crate::build::package::doc_tests;
use crate::compiler::Builder;
use crate::course::doc_examples::examples;
use crate::course::hidden::cutting::without;
use crate::course::package::{TESTS_FOLDER, TestCrate, rust_files, test_crates, test_crates_with_work};
use crate::error::Result;
use crate::files::Files;
use crate::syntax::{self, Module, Sources, is_test_function as is_test, span};
use crate::text::{counted, joined};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, ast};
use std::collections::BTreeSet;

const SUFFIX: &str = "_hidden";

/// What became of the tests that only the solution has.
#[derive(Clone, Default)]
pub(super) struct Added {
    pub copies: Vec<TestCopy>,
    /// The skeleton without the copies.
    given: Files,
    /// The ids, or the starts of the ids, of the tests of the solution's own helpers.
    pub of_own_code: Vec<String>,
    /// The ids of those that can't be copied.
    pub not_copied: Vec<String>,
}

/// One file or module of tests.
#[derive(Clone)]
pub(super) struct TestCopy {
    pub ids: Renamed,
    place: Place,
    text: String,
}

/// How the ids of some tests start, in the solution and in the kata.
#[derive(Clone)]
pub(super) struct Renamed {
    pub old: String,
    pub new: String,
}

#[derive(Clone)]
enum Place {
    NewFile(String),
    /// A new module, at this offset of one of the skeleton's files.
    Inside {
        file: String,
        offset: usize,
        name: String,
    },
}

pub(super) fn add(builder: &Builder, id: &str, exercise: &mut Exercise, notes: &mut Notes) -> Result<()> {
    let mut solved = exercise.skeleton.clone();
    solved.extend(exercise.all_of_solution.clone());
    let mut added = Added::default();
    let mut copies =
        find(&rust_files(&exercise.skeleton), &rust_files(&solved), &exercise.student_files, &mut added);
    copies.extend(of_documentation(exercise, &solved).filter(|_| exercise.has_doc_tests));
    if !copies.is_empty() || !exercise.hidden_files.is_empty() {
        added.of_own_code.extend(remove_tests_of_own_code(builder, id, exercise, &mut copies)?);
    }
    if !added.of_own_code.is_empty() {
        let names = joined(
            added.of_own_code.iter().take(3).map(|id| format!("`{}`", id.trim_end_matches(':'))),
            ", ",
        );
        let count = counted(added.of_own_code.len(), "test");
        notes.left_out.push(format!("{count} of code that only the solution has, such as {names}"));
    }
    let given = exercise.skeleton.clone();
    exercise.skeleton = with_copies(&given, &copies);
    exercise.added = Added { copies, given, ..added };
    Ok(())
}

/// Takes the tests that need this very solution out of the copies, and out of the files that only the solution has.
/// Returns their ids.
fn remove_tests_of_own_code(
    builder: &Builder,
    id: &str,
    exercise: &mut Exercise,
    copies: &mut Vec<TestCopy>,
) -> Result<Vec<String>> {
    let mut public = exercise.skeleton.clone();
    public.retain(|name, _| !exercise.hidden_files.contains(name));
    let own = own_names(&public, &exercise.solution);
    for copy in copies.iter_mut() {
        copy.remove_imports_of(&own);
    }
    let rejected_in = |skeleton: Files| {
        let exercise = &Exercise { skeleton, ..exercise.clone() };
        let trial = Trial { builder, id, exercise };
        let listing = trial.list(&checks::first_settings(id, exercise), Code::Skeleton)?;
        Ok(listing.rejected.iter().map(|text| syntax::words(&syntax::parse(text))).collect())
            as Result<Vec<Vec<String>>>
    };
    // The compiler alone can judge only if the skeleton has all that the exercise's tests need.
    let is_complete = rejected_in(exercise.skeleton.clone())?.is_empty();
    let rejected = rejected_in(with_copies(&exercise.skeleton, copies))?;
    let is_rejected = |item: &SyntaxNode| rejected.contains(&syntax::words(item));

    let mut ids = Vec::new();
    for copy in copies.iter_mut() {
        ids.extend(copy.remove(&|item| if is_complete { is_rejected(item) } else { mentions(item, &own) }));
    }
    copies.retain(TestCopy::has_tests);

    let sources = rust_files(&exercise.skeleton);
    for TestCrate { root, prefix, .. } in test_crates(&sources) {
        if !exercise.hidden_files.contains(&root) {
            continue;
        }
        let same_ids = Renamed { old: prefix.clone(), new: prefix };
        let mut file =
            TestCopy { ids: same_ids, place: Place::NewFile(root.clone()), text: sources[&root].clone() };
        file.remove_imports_of(&own);
        ids.extend(file.remove(&|item| is_rejected(item) && mentions(item, &own)));
        exercise.skeleton.insert(root, file.text.into_bytes());
    }
    Ok(ids)
}

/// Takes out the solution's tests that have not become checks. Nothing would keep those from students.
pub(super) fn keep_only(checks: &[Test], exercise: &mut Exercise) {
    let has_check = |start: &str| checks.iter().any(|check| check.id.starts_with(start));
    let Added { copies, given, .. } = &mut exercise.added;
    copies.retain(|copy| has_check(&copy.ids.new));
    for copy in copies.iter_mut() {
        let start = copy.ids.new.clone();
        copy.remove(&|item| is_test(item) && !has_check(&format!("{start}{}", path_of(item))));
    }
    exercise.skeleton = with_copies(given, copies);
    for test_crate in test_crates(&rust_files(given)) {
        if exercise.hidden_files.contains(&test_crate.root) && !has_check(&test_crate.prefix) {
            exercise.skeleton.remove(&test_crate.root);
            exercise.hidden_files.retain(|name| *name != test_crate.root);
        }
    }
}

fn with_copies(skeleton: &Files, copies: &[TestCopy]) -> Files {
    let mut files = skeleton.clone();
    let mut inside = Vec::new();
    for copy in copies {
        match &copy.place {
            Place::NewFile(file) => {
                drop(files.insert(file.clone(), format!("{}\n", copy.text.trim()).into_bytes()))
            }
            Place::Inside { file, offset, name } => {
                inside.push((
                    file,
                    *offset,
                    format!("\n#[cfg(test)]\nmod {name} {{\n{}\n}}\n", copy.text.trim_matches('\n')),
                ));
            }
        }
    }
    inside.sort();
    for (file, offset, module) in inside.into_iter().rev() {
        files.entry(file.clone()).or_default().splice(offset..offset, module.into_bytes());
    }
    files
}

fn find(given: &Sources, solved: &Sources, student_files: &[String], added: &mut Added) -> Vec<TestCopy> {
    let mut copies = Vec::new();
    for test_crate in
        test_crates_with_work(solved, student_files).iter().filter(|it| given.contains_key(&it.root))
    {
        let known = Known::of(given, test_crate);
        for module in syntax::modules(solved, &test_crate.root) {
            if test_crate.is_inside {
                copies.extend(inside(&module, solved, &known, added));
                continue;
            }
            let is_root = module.path.is_empty() && syntax::folder_of(&module.file) == TESTS_FOLDER;
            if is_root && given[&module.file] != solved[&module.file] {
                let name = format!("{}{SUFFIX}", test_crate.prefix.trim_end_matches(':'));
                copies.push(TestCopy {
                    ids: Renamed { old: test_crate.prefix.clone(), new: format!("{name}::") },
                    place: Place::NewFile(format!("{TESTS_FOLDER}{name}.rs")),
                    text: known.removed_from(&solved[&module.file], &test_crate.prefix),
                });
            } else if module.file != test_crate.root || syntax::folder_of(&module.file) != TESTS_FOLDER {
                let ids =
                    module.items.children().filter(is_test).map(|test| id_in(&module, test_crate, &test));
                added.not_copied.extend(ids.filter(|id| !known.ids.contains(id)));
            }
        }
    }
    copies.retain(TestCopy::has_tests);
    copies
}

/// The copies of the tests in one module of the solution's `src/`: its modules of tests, and its loose tests.
fn inside(module: &Module, solved: &Sources, known: &Known, added: &mut Added) -> Vec<TestCopy> {
    if module.is_test {
        return Vec::new();
    }
    let prefix = prefix_of(module, known.test_crate);
    let mut texts = Vec::new();
    for inner in syntax::modules(solved, &known.test_crate.root) {
        if let Some((name, outer)) = inner.path.split_last().filter(|_| inner.is_test)
            && outer == module.path
        {
            let text = inner.items.to_string();
            let text = if inner.is_inline() { &text[1..text.len() - 1] } else { &text };
            texts.push((format!("{prefix}{name}::"), format!("{name}{SUFFIX}"), text.to_owned()));
        }
    }
    let loose = joined(module.items.children().filter(is_test), "\n\n");
    texts.push((prefix.clone(), format!("loose_tests{SUFFIX}"), format!("use super::*;\n\n{loose}")));

    let home = known.modules.iter().find(|given| given.path == module.path);
    let mut copies = Vec::new();
    for (old, name, text) in texts {
        // Only a `fn` can be hidden in a file that students get.
        let text = known.removed_from(&text, &old);
        let text = without(
            &text,
            items(&text).filter(|it| it.kind() == SyntaxKind::MACRO_CALL).collect::<Vec<_>>().iter(),
        );
        let Some(home) = home else {
            added.of_own_code.extend(items(&text).any(|item| is_test(&item)).then_some(old));
            continue;
        };
        let text = format!("{text}{}", imports_for(&text, module));
        let offset = span(home.items.text_range()).end - usize::from(home.is_inline());
        let ids = Renamed { old, new: format!("{prefix}{name}::") };
        copies.push(TestCopy { ids, place: Place::Inside { file: home.file.clone(), offset, name }, text });
    }
    copies
}

/// What tests get from other crates through `use super::*`. A student's module need not import the same.
fn imports_for(tests: &str, module: &Module) -> String {
    let last_word = |leaf: &ast::UseTree| syntax::words(leaf.syntax()).pop();
    let own_imports = items(tests).filter(|item| item.kind() == SyntaxKind::USE);
    let imported: Vec<String> = own_imports
        .flat_map(|import| syntax::import_leaves(&import))
        .filter_map(|leaf| last_word(&leaf))
        .collect();
    let mut local: Vec<String> = module.items.children().filter_map(|item| syntax::name_of(&item)).collect();
    local.extend(["crate", "self", "super"].map(str::to_owned));

    let mut lines = String::new();
    let imports = module.items.children().filter(|item| item.kind() == SyntaxKind::USE);
    for leaf in imports.flat_map(|import| syntax::import_leaves(&import)) {
        let outer =
            leaf.syntax().ancestors().skip(1).filter_map(ast::UseTree::cast).filter_map(|tree| tree.path());
        let mut path = leaf.to_string();
        for start in outer {
            path = if path == "self" { start.to_string() } else { format!("{start}::{path}") };
        }
        let words: Vec<String> = syntax::split_into_words(&path).map(str::to_owned).collect();
        let is_outside = words.first().is_some_and(|first| !local.contains(first));
        if is_outside && words.last().is_some_and(|name| !imported.contains(name)) {
            lines += &format!("\n#[allow(unused_imports)]\nuse {path};");
        }
    }
    lines
}

/// The examples that only the solution's documentation has, as a file of tests.
fn of_documentation(exercise: &Exercise, solved: &Files) -> Option<TestCopy> {
    let given = examples(&exercise.skeleton);
    let mut text = String::new();
    for mut example in examples(solved) {
        if !example.must_not_compile() && !given.iter().any(|known| known.is_same_as(&example)) {
            example.line = 0;
            doc_tests::add_test(&mut text, &example);
            text += "\n\n";
        }
    }
    let copy = TestCopy {
        ids: Renamed { old: ADDED_DOC_PREFIX.to_owned(), new: ADDED_DOC_PREFIX.to_owned() },
        place: Place::NewFile(format!("{TESTS_FOLDER}{}.rs", ADDED_DOC_PREFIX.trim_end_matches(':'))),
        text: format!("{}\n{text}", doc_tests::import_of_macros(&exercise.library_name)),
    };
    copy.has_tests().then_some(copy)
}

/// The tests that the exercise's own copy of a crate has.
struct Known<'a> {
    test_crate: &'a TestCrate,
    modules: Vec<Module>,
    ids: BTreeSet<String>,
    /// The words of each call of a macro, which may make tests.
    macro_calls: Vec<Vec<String>>,
}

impl<'a> Known<'a> {
    fn of(given: &Sources, test_crate: &'a TestCrate) -> Known<'a> {
        let modules = syntax::modules(given, &test_crate.root);
        let (mut ids, mut macro_calls) = (BTreeSet::new(), Vec::new());
        for module in &modules {
            for item in module.items.children() {
                if is_test(&item) {
                    ids.insert(id_in(module, test_crate, &item));
                } else if item.kind() == SyntaxKind::MACRO_CALL {
                    macro_calls.push(syntax::words(&item));
                }
            }
        }
        Known { test_crate, modules, ids, macro_calls }
    }

    /// `prefix` is how the ids of the text's tests start.
    fn removed_from(&self, text: &str, prefix: &str) -> String {
        let is_known = |item: &SyntaxNode| {
            let is_known_test = is_test(item) && self.ids.contains(&format!("{prefix}{}", path_of(item)));
            is_known_test || (may_make_tests(item) && self.macro_calls.contains(&syntax::words(item)))
        };
        without(text, items(text).filter(is_known).collect::<Vec<_>>().iter())
    }
}

impl TestCopy {
    fn has_tests(&self) -> bool {
        items(&self.text).any(|item| is_test(&item) || may_make_tests(&item))
    }

    /// One name that is missing would take a whole `use` line out.
    fn remove_imports_of(&mut self, names: &BTreeSet<String>) {
        let imports = items(&self.text).filter(|item| item.kind() == SyntaxKind::USE);
        let leaves =
            imports.flat_map(|import| syntax::import_leaves(&import)).map(|leaf| leaf.syntax().clone());
        self.text =
            without(&self.text, leaves.filter(|leaf| mentions(leaf, names)).collect::<Vec<_>>().iter());
    }

    /// Removes the unwanted items, and those that need them. Returns the ids that the tests among them had.
    fn remove(&mut self, is_unwanted: &dyn Fn(&SyntaxNode) -> bool) -> Vec<String> {
        let (mut gone, mut kept): (Vec<SyntaxNode>, Vec<SyntaxNode>) =
            items(&self.text).partition(is_unwanted);
        loop {
            let names: BTreeSet<String> =
                gone.iter().filter(|it| !is_test(it)).filter_map(syntax::name_of).collect();
            let more: Vec<SyntaxNode> = kept.extract_if(.., |item| mentions(item, &names)).collect();
            if more.is_empty() {
                break;
            }
            gone.extend(more);
        }
        self.text = without(&self.text, gone.iter());
        gone.iter()
            .filter(|it| is_test(it))
            .map(|test| format!("{}{}", self.ids.old, path_of(test)))
            .collect()
    }
}

/// The items of a text, with those of each module in place of the module.
fn items(text: &str) -> impl Iterator<Item = SyntaxNode> + use<> {
    let is_list = |node: SyntaxNode| matches!(node.kind(), SyntaxKind::SOURCE_FILE | SyntaxKind::ITEM_LIST);
    let is_item = move |node: &SyntaxNode| {
        !matches!(node.kind(), SyntaxKind::MODULE | SyntaxKind::ATTR) && node.parent().is_some_and(is_list)
    };
    syntax::parse(text).descendants().filter(is_item)
}

fn may_make_tests(item: &SyntaxNode) -> bool {
    let is_plain = |word: &String| ["include", "thread_local", "lazy_static"].contains(&word.as_str());
    item.kind() == SyntaxKind::MACRO_CALL && !syntax::words(item).iter().take(4).any(is_plain)
}

fn mentions(item: &SyntaxNode, names: &BTreeSet<String>) -> bool {
    syntax::tokens(item).any(|token| names.contains(token.text()))
}

/// Its path from the top of its text.
fn path_of(item: &SyntaxNode) -> String {
    let mut names: Vec<String> = item.ancestors().filter_map(|node| syntax::name_of(&node)).collect();
    names.reverse();
    names.join("::")
}

fn prefix_of(module: &Module, test_crate: &TestCrate) -> String {
    module.path.iter().fold(test_crate.prefix.clone(), |prefix, name| format!("{prefix}{name}::"))
}

fn id_in(module: &Module, test_crate: &TestCrate, test: &SyntaxNode) -> String {
    prefix_of(module, test_crate) + &syntax::name_of(test).unwrap_or_default()
}
