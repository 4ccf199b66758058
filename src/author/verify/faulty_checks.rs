//! Finds the checks that prove nothing: tests that a package does not have, and checks that can't tell right code
//! from wrong, though the reference passes them.

use super::Proof;
use crate::build;
use crate::compiler::Builder;
use crate::course::package::rust_files;
use crate::course::{GIVEN, Kata, MANIFEST};
use crate::error::Result;
use crate::judge::key::Key;
use crate::syntax::{self, DefinitionIndex};
use crate::text::{shortened, suggestion};
use ra_ap_syntax::SyntaxKind;

const LONGEST_ADVICE: usize = 400;

/// Each test that a package's `kata.toml` lists, and that the package does not have.
pub(super) fn missing_tests(builder: &Builder, kata: &Kata) -> Result<Vec<Proof>> {
    let listed = kata.tests().collect::<Vec<_>>();
    if listed.is_empty() {
        return Ok(Vec::new());
    }
    let code = kata.reference.as_ref().unwrap_or(&kata.skeleton);
    let found = build::package::list_tests(builder, kata, code)?.tests;
    let mut problems = Vec::new();
    for check in listed {
        if found.contains(&check.id) || may_not_compile(kata, &check.id, &found) {
            continue;
        }
        let namesake = found.iter().find(|other| last_name(other) == last_name(&check.id));
        let advice = match namesake {
            Some(other) => format!("did you mean `{other}`?"),
            None => suggestion(&check.id, found.iter().map(String::as_str)),
        };
        let why = format!("there is no test `{}`; {}", check.id, shortened(&advice, LONGEST_ADVICE));
        problems.push(Proof { subject: kata.path("checks", MANIFEST), problem: Some(why) });
    }
    Ok(problems)
}

/// Whether the test seems to be written, and may be missing only because it does not compile with the code.
fn may_not_compile(kata: &Kata, id: &str, found: &[String]) -> bool {
    let name = last_name(id);
    let is_named_in = |text: &String| syntax::tokens(&syntax::parse(text)).any(|token| token.text() == name);
    let is_written = rust_files(&kata.skeleton_files()).values().any(is_named_in);
    is_written && found.iter().all(|other| last_name(other) != name)
}

fn last_name(id: &str) -> &str {
    id.rsplit("::").next().unwrap_or(id)
}

/// Code that uses a file names one of these, or imports from one.
const FILE_WORDS: [&str; 3] = ["fs", "File", "OpenOptions"];

/// Each check or part that would pass wrong code, and why.
pub(super) fn weak_checks(builder: &Builder, kata: &Kata) -> Result<Vec<Proof>> {
    let mut found = parts_that_use_files(kata);
    for (part, check) in Key::new(builder, kata).distributions_that_cannot_fail()? {
        let why = "any counts would pass it; give its cases more `times`, or its `tally` something to count";
        let subject = format!("the check `{}` of `{}`", check.id, part.id);
        found.push(Proof { subject, problem: Some(why.to_owned()) });
    }
    Ok(found)
}

/// The parts whose reference uses a file. It can open none while it is checked, so any code that fails alike passes.
fn parts_that_use_files(kata: &Kata) -> Vec<Proof> {
    let mut sources = kata.reference.clone().unwrap_or_default();
    if let Some(given) = kata.trusted(GIVEN) {
        sources.insert(GIVEN.to_owned(), given.to_owned());
    }
    let program = DefinitionIndex::without_tests(&sources);
    let mut found = Vec::new();
    for part in kata.function_parts() {
        let Some(function) = program.function(&part.file, &part.id) else { continue };
        for code in program.reached(function, &part.helper_names()) {
            let text = &sources[&code.file];
            let words = words_for_files(text);
            let Some(token) =
                syntax::tokens(&code.node).find(|token| words.iter().any(|word| word == token.text()))
            else {
                continue;
            };
            let line = syntax::line_of(text, syntax::span(token.text_range()).start);
            let subject = format!("{}:{line}", kata.path("solutions", &code.file));
            let why = format!(
                "`{}` can't open a file while it is checked, so any code that fails in the same way would pass; give it the file's text as an argument",
                part.id
            );
            found.push(Proof { subject, problem: Some(why) });
            break;
        }
    }
    found
}

/// The words that stand for a use of files in this source: [`FILE_WORDS`], and what is imported from `std::fs`.
fn words_for_files(text: &str) -> Vec<String> {
    let mut words = FILE_WORDS.map(str::to_owned).to_vec();
    let imports = syntax::parse(text).descendants().filter(|node| node.kind() == SyntaxKind::USE_TREE);
    for import in imports {
        let path = import.children().find(|child| child.kind() == SyntaxKind::PATH);
        if path.is_some_and(|path| syntax::words(&path).iter().any(|word| word == "fs")) {
            let names = syntax::tokens(&import)
                .filter(|token| token.kind() == SyntaxKind::IDENT && token.text() != "std");
            words.extend(names.map(|token| token.text().to_owned()));
        }
    }
    words
}
