//! The files that the compiler is given: a copy of the source, with each line on its number, and the glue after.

use super::compiler::Goal;
use super::glue::{self, MODULE, OWN};
use crate::course::{CHECKS, GIVEN, Kata, TypeDefinition};
use crate::syntax::{self, Edits, Signature, Sources, span};
use ra_ap_syntax::ast::{self, HasName};
use ra_ap_syntax::{AstNode, SyntaxNode};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Listing {
    pub files: Sources,
    pub root: String,
    /// What the probe can call, beside its tests.
    pub functions: Vec<String>,
    /// It is built with `--test`.
    pub has_tests: bool,
    /// What each line of glue is for, by file and line.
    pub owners: BTreeMap<(String, usize), Owner>,
}

#[derive(Clone, PartialEq)]
pub enum Owner {
    Function(String),
    Type(String),
    /// A function of `checks.rs`.
    Hook(String),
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
        let mut listing =
            Listing { root: kata.root_file.clone(), has_tests: with_tests, ..Listing::default() };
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
            if !with_tests || file == GIVEN {
                blank_test_code(&root, &mut text);
            }
            for definition in syntax::functions(&root) {
                let Some(function) = definition.name() else { continue };
                let is_main = is_root && function.text() == "main";
                has_main |= is_main;
                let is_own = kata
                    .function(&function.to_string())
                    .is_some_and(|own| own.file == *file && is_switched(&own.name));
                if is_own || is_main {
                    edits.insert(function.syntax().text_range().start().into(), OWN);
                }
                if is_own && !syntax::modules_around(&definition).is_empty() {
                    // The student's own paths to the function must lead to its switch.
                    let import = format!(" pub use {module}::{MODULE}::{function};");
                    edits.insert(span(definition.syntax().text_range()).end, &import);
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
                let modules =
                    syntax::function(&root, &function.name).map(|found| syntax::modules_around(&found));
                let is_present = modules.is_some();
                for line in function_glue(
                    function,
                    modules.as_deref(),
                    is_switched(&function.name).then_some(number),
                    goal,
                ) {
                    listing.push(file, line, Some(Owner::Function(function.name.clone())));
                }
                callers[number].1 =
                    is_present.then(|| format!("{module}::{MODULE}::__call_{}", function.name));
            }
            if goal == Goal::Probe {
                listing.convert_types(file, kata.types.iter().filter(|definition| definition.file == *file));
            }
            listing.push(file, "}".to_owned(), None);
        }
        match goal {
            Goal::Messages if has_main => {}
            Goal::Messages => listing.push(&kata.root_file, "fn main() {}".to_owned(), None),
            _ => listing.serve(callers, has_main),
        }
        if with_tests && goal == Goal::Probe {
            listing.push(&kata.root_file, glue::TEST_ENTRY.to_owned(), None);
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
            listing.push(
                CHECKS,
                glue::caller(hook, &format!("super::{}", hook.name)),
                Some(Owner::Hook(hook.name.clone())),
            );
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

/// `modules` lead from the file to the function. It is `None` if the function is missing.
fn function_glue(
    function: &Signature,
    modules: Option<&[String]>,
    switch: Option<usize>,
    goal: Goal,
) -> Vec<String> {
    let name = &function.name;
    if name == "main" && (modules.is_none() || goal == Goal::Messages) {
        return Vec::new();
    }
    let Some(modules) = modules else {
        let Some(number) = switch else { return vec![glue::stub(function, name)] };
        let own = format!("{OWN}{name}");
        return vec![glue::stub(function, &own), glue::switch(function, number, &own)];
    };
    let home: String = modules.iter().map(|module| format!("{module}::")).collect();
    if goal == Goal::Messages {
        return vec![glue::signature_check(function, &format!("super::{home}{name}"))];
    }
    let prefix = if name == "main" || switch.is_some() { OWN } else { "" };
    let own = format!("super::{home}{prefix}{name}");
    let mut lines = vec![glue::caller(function, &own)];
    lines.extend(switch.map(|number| glue::switch(function, number, &own)));
    lines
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

/// The compiler would leave test code out by itself, but not before it has refused a syntax error there.
fn blank_test_code(root: &SyntaxNode, text: &mut String) {
    for node in root.descendants().filter(syntax::is_test_code) {
        syntax::blank(text, span(node.text_range()));
    }
}
