//! The last look through a handout, for the text of a solution or of a hidden test.
//!
//! Texts are compared without their spaces and commas. So a copy is found in any layout, and in a comment or a README too.

use super::path_in_kata;
use crate::course::package::{rust_files, test_crates};
use crate::course::{GIVEN, Kata, MANIFEST, Subject, handout};
use crate::error::{Error, Result};
use crate::files::Files;
use crate::syntax::{self, Sources};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, ast};
use std::collections::BTreeSet;

/// Shorter code, such as `n * 2`, may stand anywhere by chance. It counts only with its function's signature.
const SHORTEST_TELLING_CODE: usize = 40;

/// The same for a test, which may well repeat an example of the handout.
const SHORTEST_TELLING_TEST: usize = 200;

struct Secret {
    /// What a message calls it.
    what: String,
    text: String,
}

/// The texts that students of this kata must not get.
fn secrets_of(kata: &Kata) -> Vec<Secret> {
    let public = handout::skeleton_files(kata);
    let given = given_code(kata, &public);
    let mut texts = Vec::new();
    for (file, text) in right_solutions(kata) {
        // A file that no `mod` line leads to yet is given too, but it does not excuse a copy of another file.
        let own_skeleton = public.get(&file).map(|bytes| String::from_utf8_lossy(bytes)).unwrap_or_default();
        let given = given.clone() + &code_of(&syntax::parse(&own_skeleton));
        for function in solved_functions(kata, &text) {
            let name = syntax::name_of(&function).unwrap_or_default();
            texts.extend(secrets_in(&function, &format!("the solution of `{name}`"), &given));
        }
    }
    let given = given + &code_of(&syntax::parse(kata.split.public_drivers.as_deref().unwrap_or_default()));
    for item in kata.split.hidden_items.iter().filter_map(|text| syntax::parse(text).first_child()) {
        let Some(name) = syntax::name_of(&item) else { continue };
        texts.extend(secrets_in(&item, &format!("`{name}`, which is for hidden tests only"), &given));
    }
    if kata.checks().any(|check| check.hidden) {
        let text = squeezed(kata.text("checks", MANIFEST).unwrap_or_default());
        texts.push(Secret { what: format!("the hidden checks of {MANIFEST}"), text });
    }
    texts
}

/// A line for each file of this kata that holds a secret. `handout` has its files by their paths in it.
fn leaks_in(handout: &Files, kata: &Kata) -> Vec<String> {
    let secrets = secrets_of(kata);
    let hidden_files = kata.withheld_files();
    let mut leaks = Vec::new();
    for (path, bytes) in handout {
        let Some(name) = path_in_kata(path, &kata.id) else { continue };
        if hidden_files.iter().any(|hidden| hidden == name) {
            leaks.push(format!("{path} is for hidden tests only"));
            continue;
        }
        let text = String::from_utf8_lossy(bytes);
        let readings = [squeezed(&text), without_comments(&text), without_comments(&uncommented(&text))];
        let is_there = |secret: &&Secret| readings.iter().any(|it| it.contains(&secret.text));
        leaks.extend(secrets.iter().find(is_there).map(|secret| format!("{path} has {}", secret.what)));
    }
    leaks
}

/// It is an error, which names each file, if the handout has a secret of one of these katas.
pub(super) fn require_none(katas: &[&Kata], handout: &Files) -> Result<()> {
    let leaks: Vec<String> = katas.iter().flat_map(|kata| leaks_in(handout, kata)).collect();
    if leaks.is_empty() {
        return Ok(());
    }
    Err(Error::Usage(format!(
        "students would get a secret, so nothing was changed: {}. Take it out of the file: in your course if it \
         comes from there, and else in the students' repository",
        leaks.join("; ")
    )))
}

/// The files of the reference, and of the other right solutions.
fn right_solutions(kata: &Kata) -> Sources {
    let mut sources = kata.reference.clone().unwrap_or_default();
    for (name, bytes) in kata.folder("solutions") {
        if name.starts_with("right/") && name.ends_with(".rs") {
            sources.insert(name.to_owned(), String::from_utf8_lossy(bytes).into_owned());
        }
    }
    sources
}

/// A solution's tests count only if students must write tests.
fn solved_functions(kata: &Kata, text: &str) -> Vec<SyntaxNode> {
    let tests_are_the_task = kata.parts.iter().any(|part| matches!(part.subject, Subject::Tests { .. }));
    let functions = syntax::parse(text).descendants().filter(|node| node.kind() == SyntaxKind::FN);
    functions.filter(|function| tests_are_the_task || !syntax::in_test_code(function)).collect()
}

/// The code that students are meant to get, and that a solution may therefore share.
fn given_code(kata: &Kata, public: &Files) -> String {
    let mut sources = rust_files(public);
    let crates = test_crates(&sources);
    let modules = crates.iter().flat_map(|it| syntax::modules(&sources, &it.root));
    let used: BTreeSet<String> =
        modules.map(|module| module.file).chain(kata.student_files.clone()).collect();
    sources.retain(|name, _| used.contains(name) || name.starts_with("crates/"));
    sources.extend(kata.trusted(GIVEN).map(|text| (GIVEN.to_owned(), text.to_owned())));
    sources.values().map(|text| code_of(&syntax::parse(text))).collect()
}

/// The texts by which a copy of the item is known. There are none if the `given` code has the same.
fn secrets_in(item: &SyntaxNode, what: &str, given: &str) -> Vec<Secret> {
    let mut texts = Vec::new();
    if let Some(body) = ast::Fn::cast(item.clone()).and_then(|function| function.body()) {
        let body = code_of(body.syntax());
        let inside = body.strip_prefix('{').and_then(|it| it.strip_suffix('}')).unwrap_or_default();
        let shortest = if syntax::is_test_code(item) { SHORTEST_TELLING_TEST } else { SHORTEST_TELLING_CODE };
        if inside.len() >= shortest {
            texts.push(inside.to_owned());
        } else if !inside.is_empty() {
            let from_keyword = syntax::tokens(item).skip_while(|token| token.kind() != SyntaxKind::FN_KW);
            texts.push(from_keyword.map(|token| squeezed(token.text())).collect());
        }
    } else if matches!(item.kind(), SyntaxKind::CONST | SyntaxKind::STATIC) {
        texts.extend(Some(code_of(item)).filter(|code| code.len() >= SHORTEST_TELLING_CODE));
    }
    texts.retain(|text| !given.contains(text));
    texts.into_iter().map(|text| Secret { what: what.to_owned(), text }).collect()
}

fn code_of(node: &SyntaxNode) -> String {
    syntax::tokens(node).map(|token| squeezed(token.text())).collect()
}

fn squeezed(text: &str) -> String {
    text.chars().filter(|c| !c.is_whitespace() && *c != ',').collect()
}

/// The text without its spaces and its Rust comments. It need not be Rust.
fn without_comments(text: &str) -> String {
    let lexed = ra_ap_parser::LexedStr::new(ra_ap_parser::Edition::Edition2021, text);
    let code = (0..lexed.len()).filter(|index| !lexed.kind(*index).is_trivia());
    code.map(|index| squeezed(lexed.text(index))).collect()
}

/// The text without the marks that start a line of a comment, of a quotation or of a diff.
fn uncommented(text: &str) -> String {
    let lines = text.lines().map(|line| {
        let line = line.trim_start();
        let marks = ["///", "//!", "//", "> ", "# ", "+"];
        marks.iter().find_map(|mark| line.strip_prefix(mark)).unwrap_or(line)
    });
    crate::text::joined(lines, "\n")
}
