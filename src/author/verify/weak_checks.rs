//! Finds checks that can't tell right code from wrong, though the reference passes them.

use crate::compiler::Builder;
use crate::course::{GIVEN, Kata};
use crate::error::Result;
use crate::judge::key::Key;
use crate::syntax::{self, DefinitionIndex};
use ra_ap_syntax::SyntaxKind;

/// Code that uses a file names one of these, or imports from one.
const FILE_WORDS: [&str; 3] = ["fs", "File", "OpenOptions"];

/// A check or a part that would pass wrong code, and why.
pub(super) struct Weakness {
    pub place: String,
    pub why: String,
}

/// Every weakness of the kata.
pub(super) fn problems(builder: &Builder, kata: &Kata) -> Result<Vec<Weakness>> {
    let mut found = parts_that_use_files(kata);
    for (part, check) in Key::new(builder, kata).distributions_that_cannot_fail()? {
        found.push(Weakness {
            place: format!("the check `{}` of `{}`", check.id, part.id),
            why: "any counts would pass it; give its cases more `times`, or its `tally` something to count"
                .to_owned(),
        });
    }
    Ok(found)
}

/// The parts whose reference uses a file. It can open none while it is checked, so any code that fails alike passes.
fn parts_that_use_files(kata: &Kata) -> Vec<Weakness> {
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
            found.push(Weakness {
                place: format!("{}:{line}", kata.path("solutions", &code.file)),
                why: format!(
                    "`{}` can't open a file while it is checked, so any code that fails in the same way would pass; give it the file's text as an argument",
                    part.id
                ),
            });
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
