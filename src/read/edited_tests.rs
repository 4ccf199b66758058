//! Tells a student who has changed one of a package's tests that the original is the one that is run.

use super::candidates::{entry_at, text_of};
use super::submission::Submission;
use super::upload::Entry;
use crate::course::Kata;
use crate::course::package::rust_files;
use crate::syntax;
use crate::text::joined;
use ra_ap_syntax::{AstNode, ast};

const MOST_NAMED: usize = 3;

pub(super) fn notes(submission: &Submission, entries: &[Entry], kata: &Kata) -> Vec<String> {
    let Some(package) = kata.package() else { return Vec::new() };
    let Some(top) = submission.name_of(&kata.root_file).strip_suffix(&kata.root_file) else {
        return Vec::new();
    };
    let mut notes = Vec::new();
    for (file, original) in rust_files(&kata.split.public_files) {
        let Some(copy) = entry_at(entries, &format!("{top}{file}")).and_then(|entry| text_of(entry).ok())
        else {
            continue;
        };
        if copy.text == original || !original.contains("test") || package.files_with_own_tests.contains(&file)
        {
            continue;
        }
        let (originals, copies) = (tests_in(&original), tests_in(&copy.text));
        let is_changed =
            |test: &&(String, String)| !originals.contains(test) && originals.iter().any(|it| it.0 == test.0);
        let names: Vec<String> =
            copies.iter().filter(is_changed).map(|(name, _)| format!("`{name}`")).collect();
        if !names.is_empty() {
            let more = if names.len() > MOST_NAMED { " and more" } else { "" };
            let names = joined(names.iter().take(MOST_NAMED), ", ");
            notes.push(format!(
                "Your copy of {file} has changes in the test {names}{more}. Grading runs the original."
            ));
        }
    }
    notes
}

/// The name and the body of each test, without what `cargo fmt` may change.
fn tests_in(text: &str) -> Vec<(String, String)> {
    let tests = syntax::parse(text).descendants().filter(syntax::is_test_function).filter_map(ast::Fn::cast);
    let described = |test: ast::Fn| {
        let mut words = syntax::words(test.body()?.syntax());
        words.retain(|word| ![",", "{", "}"].contains(&word.as_str()));
        Some((syntax::name_of(test.syntax())?, words.concat()))
    };
    tests.filter_map(described).collect()
}
