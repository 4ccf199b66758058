//! The files that the compiler is given for a package: the draft, with the kata's tests in place of the student's own,
//! and the few lines that let tests and drivers run. What could change the meaning of those tests is taken out.

use super::kata_code::{KataCode, Position};
use super::{prelude, test_helpers};
use crate::build::files::probe_source;
use crate::compiler::generated::Generated;
use crate::course::Kata;
use crate::course::package::{DRIVERS, PROGRAM, Package, TestCrate};
use crate::read::Submission;
use crate::repair::draft::Draft;
use crate::repair::unit::Unit;
use crate::result::Remark;
use crate::syntax::{self, Module, Sources, span};
use ra_ap_syntax::{SyntaxKind, SyntaxToken};

/// The macros by which a test fails. Code that defines one of them anew could make every test pass.
const TEST_MACROS: [&str; 11] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "matches",
    "panic",
    "unreachable",
    "core",
    "std",
];

/// The file of tests that one of the student's modules includes.
pub(super) struct Inclusion {
    pub root: String,
    pub module: Vec<String>,
    pub file: String,
    pub position: Position,
}

/// Takes the student's tests out of the draft, and makes a file for the kata's tests of each module.
pub(super) fn replace_tests(
    kata: &Kata,
    package: &Package,
    draft: &mut Draft,
    code: &mut KataCode,
) -> Vec<Inclusion> {
    let stays = |file: &String| package.files_with_own_tests.contains(file);
    for item in test_helpers::to_leave_out(&draft.working, &kata.crate_roots(), &code.inside) {
        if !stays(&item.file) {
            blank(draft, &item.file, &item.node);
        }
    }
    code.differs_in_tests = draft.working.values().any(|text| syntax::has_word(text, &["test"]));
    draft.rejected.retain(|rejected| !rejected.unit.is_test || stays(&rejected.unit.file));
    let mut inclusions = Vec::new();
    for tests in std::mem::take(&mut code.inside) {
        let Some(module) = find_module(&draft.working, &tests.root, &tests.module) else { continue };
        let names: Vec<String> =
            syntax::parse(&tests.text).children().filter_map(|it| syntax::name_of(&it)).collect();
        for own in module.items.children().filter(|item| item.kind() == SyntaxKind::MODULE) {
            if syntax::name_of(&own).is_some_and(|name| names.contains(&name)) {
                blank(draft, &module.file, &own);
            }
        }
        // In the module's own folder, so that a `mod` line in it finds its file.
        let file = format!("{}__kata_tests_{}.rs", module.folder, inclusions.len());
        code.add_made_file(file.clone(), tests.text, &tests.skeleton_file);
        inclusions.push(Inclusion { root: tests.root, module: tests.module, file, position: tests.position });
    }
    inclusions
}

pub(super) fn find_module(sources: &Sources, root: &str, path: &[String]) -> Option<Module> {
    syntax::modules(sources, root).into_iter().find(|module| module.path == path)
}

fn blank(draft: &mut Draft, file: &str, item: &ra_ap_syntax::SyntaxNode) {
    if let Some(text) = draft.working.get_mut(file) {
        syntax::blank(text, span(item.text_range()));
    }
}

/// Rejects the items that name the grader's runtime, or that define a macro which tests rely on.
pub(super) fn reject_reserved_names(draft: &mut Draft, submission: &Submission) {
    let of_included = objection_to_included(draft, submission);
    for (file, text) in draft.working.clone() {
        let root = syntax::parse(&text);
        let tokens: Vec<SyntaxToken> = syntax::tokens(&root).collect();
        for (index, token) in tokens.iter().enumerate() {
            let of_included = of_included.clone().filter(|_| ["include", "path"].contains(&token.text()));
            let Some(message) = objection(token, &tokens[..index]).or(of_included) else { continue };
            let start = span(token.text_range()).start;
            if let Some(unit) = Unit::at(&file, &root, start) {
                let place = submission.place_at(&file, &text, start, token.text().len());
                draft.reject(unit, Remark::at(place, message));
            }
        }
    }
}

/// Any file of the student's that is included may be taken as code, by an `include!` or a `#[path]`.
fn objection_to_included(draft: &Draft, submission: &Submission) -> Option<String> {
    if !draft.working.values().any(|text| syntax::may_include_code(text)) {
        return None;
    }
    submission.included.values().find_map(|bytes| {
        let tokens = Vec::from_iter(syntax::tokens(&syntax::parse(&String::from_utf8_lossy(bytes))));
        (0..tokens.len()).find_map(|index| objection(&tokens[index], &tokens[..index]))
    })
}

fn objection(token: &SyntaxToken, before: &[SyntaxToken]) -> Option<String> {
    let name = token.text().trim_start_matches("r#");
    if token.kind() != SyntaxKind::IDENT {
        return None;
    }
    if name.starts_with("__kata") {
        return Some("names that start with `__kata` belong to the grader; choose another name".to_owned());
    }
    let is_defined = match before {
        [.., keyword, bang] if keyword.text() == "macro_rules" => bang.text() == "!",
        [.., last] => last.text() == "as" && last.parent().is_some_and(|it| it.kind() == SyntaxKind::RENAME),
        [] => false,
    };
    if is_defined && TEST_MACROS.contains(&name) {
        return Some(format!("the tests need Rust's own `{name}`; choose another name"));
    }
    None
}

/// `--test` takes `main` over, and the runtime then starts the probe through this test.
const TEST_ENTRY: &str =
    "#[cfg(test)] #[::core::prelude::v1::test] fn __kata_serve() { ::__kata::probe::serve(&[], || ()) }";
/// The program still links without a `main`. A `main` that a macro or a `use` brings in wins over this one.
const SPARE_MAIN: &str = "#[cfg(not(test))] use __kata_main::*; \
    mod __kata_main { pub fn main() { ::core::panic!(\"the program has no `main` that compiles\") } }";
/// Links the runtime into the program, which then gets its seeded random bytes.
const SEEDED: &str = "#[used] static __KATA_RUNTIME: fn(i32) -> ! = ::__kata::probe::exit;";

pub(super) fn generate(
    kata: &Kata,
    draft: &Draft,
    crates: &[TestCrate],
    inclusions: &[Inclusion],
) -> Generated {
    let mut code = Generated::default();
    code.add_file(&kata.root_file, String::new());
    for (name, text) in &draft.working {
        code.add_file(name, without_denied_lints(text));
    }
    for inclusion in inclusions.iter().filter(|inclusion| draft.working.contains_key(&inclusion.file)) {
        include(&mut code, draft, inclusion);
    }
    prelude::keep_for_tests(&mut code, kata, draft);
    for test_crate in crates {
        code.append(&test_crate.root, TEST_ENTRY.to_owned(), None);
    }
    let program = draft.working.get(PROGRAM).map_or("", String::as_str);
    if syntax::function(&syntax::parse(program), "main").is_none() {
        code.append(PROGRAM, SPARE_MAIN.to_owned(), None);
    }
    code.append(PROGRAM, SEEDED.to_owned(), None);
    if !kata.functions.is_empty() {
        probe_source::add_drivers(&mut code, kata, draft.working.get(DRIVERS).map_or("", String::as_str));
    }
    draft.replace_broken_bodies(&mut code);
    code
}

/// A replaced body leaves names unused, so `#![deny(warnings)]` would spread one error over the whole crate.
fn without_denied_lints(text: &str) -> String {
    let mut copy = text.to_owned();
    for (attribute, words) in syntax::attributes(&syntax::parse(text)) {
        if words.starts_with("#![deny") || words.starts_with("#![forbid") {
            syntax::blank(&mut copy, span(attribute.text_range()));
        }
    }
    copy
}

/// The tests become the last items of the student's module, so they see its private items, as under cargo.
fn include(code: &mut Generated, draft: &Draft, inclusion: &Inclusion) {
    let Some(module) = find_module(&draft.working, &inclusion.root, &inclusion.module) else { return };
    let Some(path) = inclusion.file.strip_prefix(syntax::folder_of(&module.file)) else { return };
    let line = format!("#[cfg(test)] ::core::include!({path:?});");
    let first_item = module.items.children().find(|item| item.kind() != SyntaxKind::ATTR);
    if let Some(first) = first_item.filter(|_| inclusion.position == Position::Start) {
        code.insert(&module.file, span(first.text_range()).start, &line);
    } else if module.is_inline() {
        code.insert(&module.file, span(module.items.text_range()).end - 1, &line);
    } else {
        code.append(&module.file, line, None);
    }
}
