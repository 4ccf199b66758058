//! Splits a package into what students may have, and what only its hidden checks use.
//!
//! `items` lists the test code, `usage` finds which of it each side uses, and `data_files` does that for the other
//! files. It all goes by names and strings. What a public check may need stays public, since a test that lacks a
//! helper or a file would fail a right solution.

pub(crate) mod cutting;
mod data_files;
mod items;
mod mentions;
mod usage;

use super::package::{
    self, BUILD_SCRIPT, CRATES_FOLDER, DRIVERS, Package, TESTS_FOLDER, TestCrate, test_crates_with_work,
};
use super::{Action, CHECKS, Kata, backups};
use crate::files::Files;
use crate::syntax::{self, Sources};
use data_files::Strings;
use items::TestCode;
use std::collections::BTreeSet;
use usage::{EntryPoints, Usage};

/// A package in two halves.
#[derive(Clone, Default)]
pub(crate) struct Split {
    /// The skeleton's files as a student may see them.
    pub public_files: Files,
    pub public_drivers: Option<String>,
    /// The text of each test, helper and constant that was taken out of the code.
    pub hidden_items: Vec<String>,
}

impl Package {
    pub(super) fn split(&self, kata: &Kata) -> Split {
        let mut files = kata.skeleton_files();
        let mut public_drivers = kata.trusted(DRIVERS).map(str::to_owned);
        if self.hidden_files.is_empty() && !kata.checks().any(|check| check.hidden) {
            return Split { public_files: files, public_drivers, hidden_items: Vec::new() };
        }
        let code = test_code(kata, &files);
        let usage = Usage::of(&code, &entry_points(kata));

        let mut hidden_files = usage.hidden_modules(&code);
        hidden_files.extend(self.hidden_data(kata, &files, &code, &usage));
        files.retain(|name, _| !hidden_files.contains(name));
        for (name, text) in &code.sources {
            let items = || usage.hidden_items(&code).filter(|item| item.file == *name);
            let cut = || cutting::without(text, items().map(|item| &item.node));
            if name == DRIVERS {
                public_drivers = Some(cut());
            } else if let Some(bytes) = files.get_mut(name) {
                *bytes = cut().into_bytes();
            }
        }
        let hidden_items = usage.hidden_items(&code).map(|item| item.node.to_string()).collect();
        Split { public_files: files, public_drivers, hidden_items }
    }

    /// The files that are no module of any crate, and that students don't get.
    fn hidden_data(&self, kata: &Kata, files: &Files, code: &TestCode, usage: &Usage) -> Vec<String> {
        let mut data = files.clone();
        data.retain(|name, _| !code.module_files.contains(name));
        let mut hidden = strings_of_checks(kata, true);
        let mut public = strings_of_checks(kata, false);
        for (number, item) in code.items.iter().enumerate() {
            if usage.by_hidden.contains(&number) {
                hidden.add_code(&item.file, item.own_tokens());
            }
            if usage.by_public.contains(&number) {
                public.add_code(&item.file, item.own_tokens());
            }
        }
        for (file, text) in students_code(kata, &code.sources) {
            public.add_students_code(&file, &text);
        }
        public.add_words(kata.text("skeleton", "README.md").unwrap_or_default());
        hidden.follow(&data);
        public.follow(&data);

        let crate_folders = code.hidden_crates.iter().map(|it| syntax::folder_of(&it.root));
        let hidden_folders: Vec<&str> = crate_folders.filter(|folder| *folder != TESTS_FOLDER).collect();
        let (opened_by_hidden, opened_by_public) =
            (hidden.opened_folders(&data), public.opened_folders(&data));
        let is_needed = |name: &str| {
            is_always_public(kata, name) || is_listed(&self.given_files, name) || public.names(name)
        };
        let is_hidden = |name: &String| {
            if is_needed(name) {
                return false;
            }
            if is_listed(&self.hidden_files, name) || hidden_folders.iter().any(|it| name.starts_with(it)) {
                return true;
            }
            (hidden.names(name) || is_listed(&opened_by_hidden, name)) && !is_listed(&opened_by_public, name)
        };
        let mut secrets = usage.hidden_modules(code);
        secrets.extend(data.keys().filter(|name| is_hidden(name)).cloned());
        let is_hidden_copy = |name: &String| {
            !is_needed(name)
                && !is_listed(&opened_by_public, name)
                && secrets.iter().any(|secret| backups::is_copy_of(name, secret, files))
        };
        data.keys().filter(|name| secrets.contains(*name) || is_hidden_copy(name)).cloned().collect()
    }
}

/// The first hidden test that can't be taken out of the files, such as one that a macro makes.
pub(super) fn test_that_cannot_hide(kata: &Kata) -> Option<&str> {
    let hidden = test_ids(kata, true);
    if hidden.is_empty() {
        return None;
    }
    let code = test_code(kata, &kata.skeleton_files());
    hidden.into_iter().find(|id| {
        let is_in_hidden_crate = code.hidden_crates.iter().any(|it| id.starts_with(&it.prefix));
        !is_in_hidden_crate && !code.items.iter().any(|item| item.is_function_with_id(id))
    })
}

fn test_ids(kata: &Kata, hidden: bool) -> Vec<&str> {
    let tests = kata.tests().filter(|check| check.hidden == hidden);
    tests.map(|check| check.id.as_str()).collect()
}

/// Drivers and `checks.rs` count as crates of tests, since they may have helpers and name files too.
fn test_code(kata: &Kata, files: &Files) -> TestCode {
    let mut sources = package::rust_files(files);
    let mut crates = test_crates_with_work(&sources, &kata.student_files);
    let hidden_crates = hidden_crates(kata, &crates);
    for name in [DRIVERS, CHECKS] {
        if let Some(text) = kata.text("checks", name) {
            sources.insert(name.to_owned(), text.to_owned());
            crates.push(TestCrate { root: name.to_owned(), prefix: format!("{name}::"), is_inside: false });
        }
    }
    TestCode::of(sources, &crates, hidden_crates)
}

/// The crates in `tests/` whose checks are all hidden. Such a crate goes whole, with its helpers.
fn hidden_crates(kata: &Kata, crates: &[TestCrate]) -> Vec<TestCrate> {
    let (hidden, public) = (test_ids(kata, true), test_ids(kata, false));
    let has_one_of = |it: &TestCrate, ids: &[&str]| ids.iter().any(|id| id.starts_with(&it.prefix));
    let mut crates = crates.to_vec();
    crates.retain(|it| !it.is_inside && has_one_of(it, &hidden) && !has_one_of(it, &public));
    crates
}

fn entry_points(kata: &Kata) -> EntryPoints {
    let mut hidden = BTreeSet::new();
    let mut public = BTreeSet::new();
    for part in &kata.parts {
        for check in &part.checks {
            let side = if check.hidden { &mut hidden } else { &mut public };
            if let Action::Test = check.action {
                side.insert(check.id.clone());
            } else if let Some(calls) = check.calls() {
                side.insert(format!("{DRIVERS}::{}", part.id));
                side.extend(calls.generator.iter().map(|hook| format!("{CHECKS}::{}", hook.name())));
            }
        }
    }
    // The glue of every build has these types.
    public.extend(kata.types.iter().map(|ty| format!("{DRIVERS}::{}", ty.name)));
    EntryPoints { hidden: &hidden - &public, public }
}

/// The strings that `kata.toml` gives to drivers and to the program.
fn strings_of_checks(kata: &Kata, hidden: bool) -> Strings {
    let mut strings = Strings::default();
    for part in &kata.parts {
        for check in part.checks.iter().filter(|check| check.hidden == hidden) {
            for case in check.calls().iter().flat_map(|calls| &calls.examples) {
                strings.add_code("", syntax::tokens(&syntax::parse(&format!("{:?}", case.args))));
            }
            let Action::Program(runs) = &check.action else { continue };
            for run in runs {
                for text in run.args.iter().chain([&run.input]).chain(run.files.values()) {
                    strings.add_text(text);
                }
            }
        }
    }
    strings
}

/// The files of `src/`, as the skeleton and the reference have them, and the build script. A public test runs that code too.
fn students_code(kata: &Kata, sources: &Sources) -> Vec<(String, String)> {
    let mut code = Vec::from_iter(sources.clone());
    for (name, bytes) in kata.folder("solutions").filter(|(name, _)| name.ends_with(".rs")) {
        code.push((name.to_owned(), String::from_utf8_lossy(bytes).into_owned()));
    }
    code.retain(|(name, _)| kata.is_students_code(name) || name == BUILD_SCRIPT);
    code
}

/// Whether the student or cargo needs the file, whoever names it.
fn is_always_public(kata: &Kata, name: &str) -> bool {
    ["Cargo.", "README", CRATES_FOLDER, BUILD_SCRIPT].iter().any(|start| name.starts_with(start))
        || kata.is_students_work(name)
}

/// Whether the file, or a folder around it, is in the list.
fn is_listed(list: &[String], name: &str) -> bool {
    list.iter().any(|entry| std::path::Path::new(name).starts_with(entry))
}
