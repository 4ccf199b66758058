//! Where a package's tests are, what their ids are, and what is left of the package without the hidden ones.

use super::Kata;
use super::package::{self, DRIVERS, LIBRARY, PROGRAM, Package, TESTS_FOLDER};
use crate::files::Files;
use crate::syntax::{self, Sources, span};
use ra_ap_syntax::{SyntaxKind, SyntaxNode};
use std::ops::Range;

/// What the id of a doc test starts with.
pub(crate) const DOC_PREFIX: &str = "doc::";

/// A crate that `cargo test` would build.
#[derive(Clone)]
pub(crate) struct TestCrate {
    pub root: String,
    /// What the ids of its tests start with. The test's path in the crate follows.
    pub prefix: String,
}

impl TestCrate {
    /// Whether its tests are inside the student's own files.
    pub fn is_inside(&self) -> bool {
        self.root == LIBRARY || self.root == PROGRAM
    }
}

/// The library, the program, and one crate for each file in `tests/`.
pub(crate) fn test_crates(sources: &Sources) -> Vec<TestCrate> {
    let mut crates = Vec::new();
    for root in sources.keys() {
        let prefix = match root.split('/').collect::<Vec<_>>()[..] {
            ["src", "main.rs"] if sources.contains_key(LIBRARY) => "main::".to_owned(),
            ["src", "lib.rs" | "main.rs"] => String::new(),
            ["tests", file] => format!("{}::", file.trim_end_matches(".rs")),
            ["tests", folder, "main.rs"] => format!("{folder}::"),
            _ => continue,
        };
        crates.push(TestCrate { root: root.clone(), prefix });
    }
    crates
}

/// A function of the package that may be a test, and its place.
struct Written {
    id: String,
    file: String,
    range: Range<usize>,
}

fn written_functions(sources: &Sources) -> Vec<Written> {
    let mut found = Vec::new();
    for TestCrate { root, prefix } in test_crates(sources) {
        for module in syntax::modules(sources, &root) {
            for function in module.items.children().filter(|item| item.kind() == SyntaxKind::FN) {
                let mut path = module.path.clone();
                path.extend(syntax::name_of(&function));
                let id = format!("{prefix}{}", path.join("::"));
                found.push(Written { id, file: module.file.clone(), range: with_space_before(&function) });
            }
        }
    }
    found
}

fn with_space_before(item: &SyntaxNode) -> Range<usize> {
    let range = span(item.text_range());
    match item.prev_sibling_or_token().filter(|before| before.kind() == SyntaxKind::WHITESPACE) {
        Some(space) => span(space.text_range()).start..range.end,
        None => range,
    }
}

/// Removes the files that only these crates have.
fn remove_crates(files: &mut Files, sources: &Sources, removed: &[TestCrate]) {
    let mut of_removed = Vec::new();
    let mut of_others = Vec::new();
    for TestCrate { root, .. } in test_crates(sources) {
        let own = syntax::modules(sources, &root).into_iter().map(|module| module.file);
        if removed.iter().any(|it| it.root == root) {
            of_removed.extend(own);
        } else {
            of_others.extend(own);
        }
    }
    // The folder of `tests/X/main.rs` may hold the answers that its tests expect.
    let mut own_folders: Vec<&str> = removed.iter().map(|it| syntax::folder_of(&it.root)).collect();
    own_folders.retain(|folder| *folder != TESTS_FOLDER);
    files.retain(|name, _| {
        let is_theirs =
            of_removed.contains(name) || own_folders.iter().any(|folder| name.starts_with(folder));
        of_others.contains(name) || !is_theirs
    });
}

impl Package {
    /// The skeleton's files as a student may see them: with no hidden test.
    pub fn public_files(&self, kata: &Kata) -> Files {
        let mut files = kata.package_files();
        let hidden = self.hidden_tests(kata);
        if hidden.is_empty() {
            return files;
        }
        let mut sources = package::rust_files(&files);
        let hidden_crates = self.hidden_crates(kata, &sources);
        let mut functions = written_functions(&sources);
        functions.retain(|function| hidden.contains(&function.id.as_str()));
        functions.sort_by_key(|function| std::cmp::Reverse(function.range.start));
        functions.dedup_by_key(|function| (function.file.clone(), function.range.start));
        for Written { file, range, .. } in functions {
            if let Some(text) = sources.get_mut(&file) {
                text.replace_range(range, "");
                files.insert(file, text.clone().into_bytes());
            }
        }
        remove_crates(&mut files, &sources, &hidden_crates);
        files
    }

    /// `drivers.rs` as a student may see it: without the drivers that only hidden checks call.
    pub fn public_drivers(&self, kata: &Kata) -> Option<String> {
        let mut text = kata.trusted(DRIVERS)?.to_owned();
        for part in &kata.parts {
            let has_public_call = part.checks.iter().any(|it| !it.hidden && self.check(part, it).is_none());
            if !has_public_call && let Some(driver) = syntax::function(&syntax::parse(&text), &part.id) {
                text.replace_range(with_space_before(ra_ap_syntax::AstNode::syntax(&driver)), "");
            }
        }
        Some(text)
    }

    /// The first hidden test that can't be taken out of the files, such as one that a macro makes.
    pub(super) fn test_that_cannot_hide<'a>(&self, kata: &'a Kata) -> Option<&'a str> {
        let hidden = self.hidden_tests(kata);
        if hidden.is_empty() {
            return None;
        }
        let sources = package::rust_files(&kata.package_files());
        let crates = self.hidden_crates(kata, &sources);
        let functions = written_functions(&sources);
        hidden.into_iter().find(|id| {
            !crates.iter().any(|it| id.starts_with(&it.prefix)) && !functions.iter().any(|it| it.id == *id)
        })
    }

    fn hidden_tests<'a>(&self, kata: &'a Kata) -> Vec<&'a str> {
        self.tests(kata).into_iter().filter(|check| check.hidden).map(|check| check.id.as_str()).collect()
    }

    /// The crates in `tests/` whose checks are all hidden. Such a crate goes whole, with its helpers.
    fn hidden_crates(&self, kata: &Kata, sources: &Sources) -> Vec<TestCrate> {
        let tests = self.tests(kata);
        let mut crates = test_crates(sources);
        crates.retain(|it| {
            let own: Vec<_> = tests.iter().filter(|check| check.id.starts_with(&it.prefix)).collect();
            !it.is_inside() && !own.is_empty() && own.iter().all(|check| check.hidden)
        });
        crates
    }
}
