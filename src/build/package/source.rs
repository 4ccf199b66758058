//! The files that the compiler is given for a package: the draft, and the few lines that let tests and drivers run.

use super::student_code::{Inclusion, find_module};
use crate::build::files::probe_source;
use crate::compiler::generated::Generated;
use crate::course::Kata;
use crate::course::package::{DRIVERS, PROGRAM};
use crate::course::test_crates::TestCrate;
use crate::repair::draft::Draft;
use crate::syntax::{self, span};

/// `--test` takes `main` over, and the runtime then starts the probe through this test.
const TEST_ENTRY: &str =
    "#[cfg(test)] #[::core::prelude::v1::test] fn __kata_serve() { ::__kata::probe::serve(&[], || ()) }";
/// The program still links without a `main`. A `main` that a macro or a `use` brings in wins over this one.
const SPARE_MAIN: &str = "#[cfg(not(test))] use self::__kata_main::*; \
    mod __kata_main { pub fn main() { ::core::panic!(\"the program has no `main` that compiles\") } }";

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
    for test_crate in crates {
        code.append(&test_crate.root, TEST_ENTRY.to_owned(), None);
    }
    let program = draft.working.get(PROGRAM).map_or("", String::as_str);
    if syntax::function(&syntax::parse(program), "main").is_none() {
        code.append(PROGRAM, SPARE_MAIN.to_owned(), None);
    }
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
    if module.is_inline() {
        code.insert(&module.file, span(module.items.text_range()).end - 1, &line);
    } else {
        code.append(&module.file, line, None);
    }
}
