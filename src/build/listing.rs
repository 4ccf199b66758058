//! The files that the compiler is given: a copy of the source, with each line on its number, and the glue after.

use super::compiler::Goal;
use super::glue::{self, MODULE, OWN};
use crate::course::{CHECKS, GIVEN, Kata, TypeDefinition};
use crate::syntax::{self, Edits, Signature, Sources, span};
use ra_ap_syntax::ast::{self, HasName, HasVisibility};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Listing {
    pub files: Sources,
    pub root: String,
    /// What the probe can call: the kata's functions, and then the tests.
    pub functions: Vec<String>,
    pub tests: Vec<TestFunction>,
    /// What each line of glue is for, by file and line.
    pub owners: BTreeMap<(String, usize), Owner>,
}

#[derive(Clone, PartialEq)]
pub enum Owner {
    Function(String),
    Type(String),
    Tests,
}

#[derive(Clone)]
pub struct TestFunction {
    pub path: String,
    pub file: String,
    pub offset: usize,
    pub should_panic: bool,
}

impl Listing {
    pub fn of_solution(kata: &Kata, sources: &Sources, goal: Goal, with_tests: bool) -> Listing {
        let mut listing = Listing { root: kata.root_file.clone(), ..Listing::default() };
        let mut sources = sources.clone();
        sources.extend(kata.trusted(GIVEN).map(|given| (GIVEN.to_owned(), given.to_owned())));
        let files: Vec<String> =
            kata.student_files.iter().chain(sources.keys().filter(|file| *file == GIVEN)).cloned().collect();
        let modules: Vec<&str> =
            files.iter().filter(|file| **file != kata.root_file).map(|file| stem(file)).collect();
        let is_switched =
            |name: &String| goal == Goal::Probe && kata.parts.iter().any(|part| part.uses.contains(name));
        let mut callers: Vec<(String, Option<String>)> =
            kata.functions.iter().map(|function| (function.name.clone(), None)).collect();
        let mut has_main = false;
        for file in &files {
            let is_root = *file == kata.root_file;
            let mut text = sources.remove(file).unwrap_or_default();
            let root = syntax::parse(&text);
            let mut edits = Edits::default();
            let missing = if is_root { declare_modules(&root, &modules, &mut text) } else { Vec::new() };
            drop_crate_settings(&root, &mut text);
            let module = if is_root { "crate".to_owned() } else { format!("crate::{}", stem(file)) };
            let tests = treat_tests(&root, with_tests, &mut text, &mut edits, (file, &module));
            for function in syntax::functions(&root).filter_map(|function| function.name()) {
                let is_main = is_root && function.text() == "main";
                has_main |= is_main;
                let is_own = kata
                    .function(&function.to_string())
                    .is_some_and(|own| own.file == *file && is_switched(&own.name));
                if is_own || is_main {
                    edits.insert(function.syntax().text_range().start().into(), OWN);
                }
            }
            // A suggestion's byte range must fit the source, so the build for messages moves nothing.
            listing
                .files
                .insert(file.clone(), if goal == Goal::Probe { edits.apply(&text) } else { text } + "\n");
            for name in missing {
                listing.push(file, format!("pub mod {name};"), None);
            }
            for definition in kata.types.iter().filter(|definition| definition.file == *file) {
                if !root.children().any(|item| syntax::name_of(&item).as_ref() == Some(&definition.name)) {
                    listing.push(file, definition.text.clone(), None);
                }
            }
            listing.open_glue(file, &kata.types, |definition| match definition.file == kata.root_file {
                true => "crate".to_owned(),
                false => format!("crate::{}", stem(&definition.file)),
            });
            for (number, function) in
                kata.functions.iter().enumerate().filter(|(_, function)| function.file == *file)
            {
                let is_present = syntax::function(&root, &function.name).is_some();
                for line in
                    function_glue(function, is_present, is_switched(&function.name).then_some(number), goal)
                {
                    listing.push(file, line, Some(Owner::Function(function.name.clone())));
                }
                callers[number].1 =
                    is_present.then(|| format!("{module}::{MODULE}::__call_{}", function.name));
            }
            if goal == Goal::Probe {
                listing.convert_types(file, kata.types.iter().filter(|definition| definition.file == *file));
                for test in tests {
                    let name = format!("test_{}", listing.tests.len());
                    listing.push(file, glue::ending_caller(&name, &test.path), Some(Owner::Tests));
                    callers.push((test.path.clone(), Some(format!("{module}::{MODULE}::__call_{name}"))));
                    listing.tests.push(test);
                }
            }
            listing.push(file, "}".to_owned(), None);
        }
        match goal {
            Goal::Messages if has_main => {}
            Goal::Messages => listing.push(&kata.root_file, "fn main() {}".to_owned(), None),
            _ => listing.serve(callers, has_main),
        }
        listing
    }

    pub fn of_checks(kata: &Kata, checks: &str) -> Listing {
        let mut listing = Listing { root: CHECKS.to_owned(), ..Listing::default() };
        listing.files.insert(CHECKS.to_owned(), format!("{checks}\nuse std::collections::*;\n"));
        for definition in &kata.types {
            listing.push(CHECKS, definition.text.clone(), None);
        }
        listing.push(CHECKS, format!("mod {MODULE} {{ use super::*;"), None);
        listing.convert_types(CHECKS, kata.types.iter());
        for hook in &kata.hooks {
            listing.push(CHECKS, glue::caller(hook, &format!("super::{}", hook.name)), None);
        }
        listing.push(CHECKS, "}".to_owned(), None);
        let callers = kata
            .hooks
            .iter()
            .map(|hook| (hook.name.clone(), Some(format!("{MODULE}::__call_{}", hook.name))));
        listing.serve(callers.collect(), false);
        listing
    }

    fn push(&mut self, file: &str, line: String, owner: Option<Owner>) {
        let text = self.files.entry(file.to_owned()).or_default();
        self.owners.extend(owner.map(|owner| ((file.to_owned(), syntax::line_of(text, text.len())), owner)));
        text.extend([&line, "\n"]);
    }

    /// The glue has imports of its own, so that nothing in the student's file changes its meaning.
    fn open_glue(
        &mut self,
        file: &str,
        types: &[TypeDefinition],
        module_of: impl Fn(&TypeDefinition) -> String,
    ) {
        let opening = format!(
            "pub use self::{MODULE}::*; pub mod {MODULE} {{ use ::std::collections::*; use ::rand_pcg::Pcg64;"
        );
        self.push(file, opening, None);
        for definition in types {
            // A private type of another module can't be in this file's signatures, and must not be named.
            if definition.file == file
                || definition.text.contains(&format!("pub {}", definition.keyword()))
                || module_of(definition) == "crate"
            {
                self.push(
                    file,
                    format!("use {}::{};", module_of(definition), definition.name),
                    Some(Owner::Type(definition.name.clone())),
                );
            }
        }
    }

    fn convert_types<'a>(&mut self, file: &str, types: impl Iterator<Item = &'a TypeDefinition>) {
        for definition in types {
            if let Some(line) = glue::conversions(definition) {
                self.push(file, line, Some(Owner::Type(definition.name.clone())));
            }
        }
    }

    fn serve(&mut self, callers: Vec<(String, Option<String>)>, has_main: bool) {
        self.push(&self.root.clone(), glue::entry_point(&callers, has_main), None);
        self.functions = callers.into_iter().map(|(name, _)| name).collect();
    }
}

impl TypeDefinition {
    fn keyword(&self) -> &str {
        self.text.split(' ').find(|word| matches!(*word, "struct" | "enum" | "type")).unwrap_or_default()
    }
}

fn stem(file: &str) -> &str {
    file.trim_end_matches(".rs")
}

fn function_glue(function: &Signature, is_present: bool, switch: Option<usize>, goal: Goal) -> Vec<String> {
    let is_main = function.name == "main";
    let own = format!("super::{}{}", if is_main || switch.is_some() { OWN } else { "" }, function.name);
    match (is_present, goal, switch) {
        (false, _, _) | (true, Goal::Messages, _) if is_main => Vec::new(),
        (false, _, None) => vec![glue::stub(function)],
        (false, _, Some(number)) => {
            let stub = glue::stub(&Signature { name: format!("{OWN}{}", function.name), ..function.clone() });
            vec![stub.replace(&format!("`{OWN}"), "`"), glue::switch(function, number)]
        }
        (true, Goal::Messages, _) => vec![glue::signature_check(function)],
        (true, _, None) => vec![glue::caller(function, &own)],
        (true, _, Some(number)) => vec![glue::caller(function, &own), glue::switch(function, number)],
    }
}

/// Keeps each plain `mod` line of the kata's files, and returns the modules that still need one.
fn declare_modules<'a>(root: &SyntaxNode, modules: &[&'a str], text: &mut String) -> Vec<&'a str> {
    let mut missing = modules.to_vec();
    for module in root.children().filter_map(ast::Module::cast) {
        let name = syntax::name_of(module.syntax()).unwrap_or_default();
        let mut attributes = syntax::attributes(module.syntax());
        let is_plain = module.semicolon_token().is_some()
            && attributes.all(|(_, text)| text.starts_with("#[allow") || text == "#[macro_use]");
        match missing.iter().position(|wanted| *wanted == name) {
            Some(at) if is_plain => drop(missing.remove(at)),
            _ if modules.contains(&name.as_str()) => syntax::blank(text, span(module.syntax().text_range())),
            _ => {}
        }
    }
    missing
}

/// `#![deny(..)]`, `#![no_std]` and the like would apply to the glue too.
fn drop_crate_settings(root: &SyntaxNode, text: &mut String) {
    for (attribute, _) in syntax::attributes(root)
        .filter(|(_, words)| words.starts_with("#![") && !words.starts_with("#![allow"))
    {
        syntax::blank(text, span(attribute.text_range()));
    }
}

/// Blanks test code, or else makes it ordinary code that the glue can call.
fn treat_tests(
    root: &SyntaxNode,
    wanted: bool,
    text: &mut String,
    edits: &mut Edits,
    (file, module): (&str, &str),
) -> Vec<TestFunction> {
    let mut tests = Vec::new();
    for node in root.descendants().filter(|node| {
        matches!(node.kind(), SyntaxKind::FN | SyntaxKind::MODULE) || syntax::is_test_code(node)
    }) {
        if !wanted && syntax::is_test_code(&node) {
            syntax::blank(text, span(node.text_range()));
        }
        if !wanted
            || !node
                .ancestors()
                .chain(node.descendants().filter(|_| node.kind() == SyntaxKind::MODULE))
                .any(|near| syntax::is_test_code(&near))
        {
            continue;
        }
        let attributes: Vec<(SyntaxNode, String)> = syntax::attributes(&node).collect();
        let has = |start: &str| attributes.iter().any(|(_, words)| words.starts_with(start));
        let is_marker = |words: &str| {
            syntax::marks_test_code(words)
                || words.starts_with("#[should_panic")
                || words.starts_with("#[ignore")
        };
        for (attribute, _) in attributes.iter().filter(|(_, words)| is_marker(words)) {
            syntax::blank(text, span(attribute.text_range()));
        }
        let in_modules_only = node.ancestors().skip(1).all(|outer| {
            matches!(outer.kind(), SyntaxKind::ITEM_LIST | SyntaxKind::MODULE | SyntaxKind::SOURCE_FILE)
        });
        let is_test = node.kind() == SyntaxKind::FN && has("#[test]") && !has("#[ignore") && in_modules_only;
        let keyword = node
            .children_with_tokens()
            .find(|child| matches!(child.kind(), SyntaxKind::FN_KW | SyntaxKind::MOD_KW));
        let is_private =
            ast::AnyHasVisibility::cast(node.clone()).is_some_and(|item| item.visibility().is_none());
        if let Some(keyword) =
            keyword.filter(|_| is_private && (is_test || node.kind() == SyntaxKind::MODULE))
        {
            edits.insert(keyword.text_range().start().into(), "pub(crate) ");
        }
        if is_test {
            let mut names: Vec<String> = node
                .ancestors()
                .filter_map(|outer| syntax::name_of(&outer))
                .chain([module.to_owned()])
                .collect();
            names.reverse();
            tests.push(TestFunction {
                path: names.join("::"),
                file: file.to_owned(),
                offset: syntax::start_of(&node),
                should_panic: has("#[should_panic"),
            });
        }
    }
    tests
}
