//! The source of a probe: the code as it was written, and then the glue that lets the runtime call it.
//!
//! `ARCHITECTURE.md` shows an example.

use super::glue::{self, Callable};
use crate::compiler::Goal;
use crate::compiler::generated::{GLUE_MODULE, Generated, OWN, Owner};
use crate::course::package::DRIVERS;
use crate::course::{CHECKS, GIVEN, Kata, TypeDefinition};
use crate::repair::draft::Draft;
use crate::syntax::{self, Signature, Sources, span};
use ra_ap_syntax::ast::{self, HasName};
use ra_ap_syntax::{AstNode, SyntaxNode};

pub(crate) struct ProbeSource {
    pub code: Generated,
    pub root: String,
    /// The names of what the probe can call, by their numbers.
    pub functions: Vec<String>,
}

/// One of the kata's files, while its glue is written.
struct File<'a> {
    name: &'a str,
    /// Its path from the crate root, such as `crate::given`.
    module: String,
    tree: SyntaxNode,
}

impl ProbeSource {
    /// For a student's code, in which each broken body is replaced.
    pub fn of_draft(kata: &Kata, draft: &Draft, goal: Goal) -> ProbeSource {
        let mut source = ProbeSource::of_solution(kata, &draft.working, goal);
        draft.replace_broken_bodies(&mut source.code);
        source
    }

    pub fn of_solution(kata: &Kata, sources: &Sources, goal: Goal) -> ProbeSource {
        let mut texts: Vec<(&str, &str)> = Vec::new();
        for name in &kata.student_files {
            texts.push((name, sources.get(name).map_or("", String::as_str)));
        }
        texts.extend(kata.trusted(GIVEN).map(|given| (GIVEN, given)));
        let modules: Vec<&str> =
            texts.iter().filter(|(name, _)| *name != kata.root_file).map(|(name, _)| stem(name)).collect();

        let mut code = Generated::default();
        for (name, text) in sources.iter().filter(|(name, _)| !kata.has_module(name)) {
            let mut text = text.clone();
            if goal != Goal::ProbeWithTests {
                blank_test_code(&syntax::parse(&text), &mut text);
            }
            code.add_file(name, text);
        }
        let mut callables: Vec<Callable> = kata.functions.iter().map(Callable::absent).collect();
        let mut has_main = false;
        for (name, text) in texts {
            let file = File { name, module: module_of(kata, name), tree: syntax::parse(text) };
            let mut text = text.to_owned();
            blank_crate_settings(&file.tree, &mut text);
            if goal != Goal::ProbeWithTests || name == GIVEN {
                blank_test_code(&file.tree, &mut text);
            }
            if name == kata.root_file {
                let undeclared = keep_plain_modules(&file.tree, &modules, &mut text);
                code.add_file(name, text);
                for module in undeclared {
                    code.append(name, format!("pub mod {module};"), None);
                }
                has_main = rename_main(&mut code, &file);
            } else {
                code.add_file(name, text);
            }
            add_glue(&mut code, kata, &file, &mut callables);
        }
        code.append(&kata.root_file, glue::entry_point(&callables, has_main), None);
        if goal == Goal::ProbeWithTests {
            code.append(&kata.root_file, glue::TEST_ENTRY.to_owned(), None);
        }
        let functions = callables.into_iter().map(|callable| callable.name).collect();
        ProbeSource { code, root: kata.root_file.clone(), functions }
    }

    /// The source of the examiner, which calls the public functions of `checks.rs`.
    pub fn of_checks(kata: &Kata) -> ProbeSource {
        let mut code = Generated::default();
        code.add_file(CHECKS, kata.text("checks", CHECKS).unwrap_or_default().to_owned());
        code.append(CHECKS, "use std::collections::*;".to_owned(), None);
        for definition in &kata.types {
            code.append(CHECKS, definition.text.clone(), None);
        }
        code.append(CHECKS, format!("mod {GLUE_MODULE} {{ use super::*;"), None);
        for definition in &kata.types {
            add_conversions(&mut code, CHECKS, definition);
        }
        let mut callables = Vec::new();
        for hook in &kata.hooks {
            let caller = glue::caller(hook, &format!("super::{}", hook.name));
            code.append(CHECKS, caller, Some(Owner::Hook(hook.name.clone())));
            callables.push(Callable::in_module(hook, "crate"));
        }
        code.append(CHECKS, "}".to_owned(), None);
        code.append(CHECKS, glue::entry_point(&callables, false), None);
        let functions = callables.into_iter().map(|callable| callable.name).collect();
        ProbeSource { code, root: CHECKS.to_owned(), functions }
    }
}

/// Makes a package's `drivers.rs`, which has this text, the root of a probe.
pub(crate) fn add_drivers(code: &mut Generated, kata: &Kata, text: &str) {
    let file = File { name: DRIVERS, module: module_of(kata, DRIVERS), tree: syntax::parse(text) };
    let mut callables: Vec<Callable> = kata.functions.iter().map(Callable::absent).collect();
    add_glue(code, kata, &file, &mut callables);
    code.append(DRIVERS, glue::entry_point(&callables, false), None);
}

fn stem(file: &str) -> &str {
    file.trim_end_matches(".rs")
}

fn module_of(kata: &Kata, file: &str) -> String {
    if file == kata.root_file || !kata.has_module(file) {
        "crate".to_owned()
    } else {
        format!("crate::{}", stem(file))
    }
}

/// Makes room for the probe's own `main`. False if the file has none.
fn rename_main(code: &mut Generated, file: &File) -> bool {
    let mains: Vec<ast::Fn> = syntax::functions(&file.tree)
        .filter(|function| Signature::of(function, file.name).is_main())
        .collect();
    for main in &mains {
        rename(code, file, main);
    }
    !mains.is_empty()
}

fn rename(code: &mut Generated, file: &File, function: &ast::Fn) {
    if let Some(name) = function.name() {
        code.insert(file.name, span(name.syntax().text_range()).start, OWN);
    }
}

/// Adds the file's glue module, and notes in `callables` which of the kata's functions the file has.
fn add_glue(code: &mut Generated, kata: &Kata, file: &File, callables: &mut [Callable]) {
    let own_types = || kata.types.iter().filter(|definition| definition.file == file.name);
    for definition in own_types() {
        let is_defined =
            file.tree.children().any(|item| syntax::name_of(&item).as_ref() == Some(&definition.name));
        if !is_defined {
            code.append(file.name, definition.text.clone(), None);
        }
    }
    open_glue_module(code, kata, file);
    for (number, function) in kata.functions.iter().enumerate() {
        if function.file != file.name {
            continue;
        }
        let is_used = kata.parts.iter().any(|part| part.uses(&function.name));
        let switch = is_used.then_some(number);
        match syntax::function(&file.tree, &function.name) {
            Some(definition) => {
                add_caller(code, file, function, &definition, switch);
                callables[number] = Callable::in_module(function, &file.module);
            }
            None => add_stub(code, file, function, switch),
        }
    }
    for definition in own_types() {
        add_conversions(code, file.name, definition);
    }
    code.append(file.name, "}".to_owned(), None);
}

/// The glue has imports of its own, so that nothing in the student's file changes its meaning.
fn open_glue_module(code: &mut Generated, kata: &Kata, file: &File) {
    let opening = format!(
        "pub use self::{GLUE_MODULE}::*; pub mod {GLUE_MODULE} {{ use ::std::collections::*; use ::rand_pcg::Pcg64;"
    );
    code.append(file.name, opening, None);
    for definition in &kata.types {
        // A private type of another module can't be in this file's signatures, and must not be named.
        let is_visible =
            definition.file == file.name || definition.file == kata.root_file || is_public(definition);
        if is_visible {
            let import = format!("use {}::{};", module_of(kata, &definition.file), definition.name);
            code.append(file.name, import, Some(Owner::Type(definition.name.clone())));
        }
    }
}

fn is_public(definition: &TypeDefinition) -> bool {
    ["pub struct", "pub enum", "pub type"].iter().any(|opening| definition.text.contains(opening))
}

/// `switch` is the function's number, if stand-ins can answer for it.
fn add_caller(
    code: &mut Generated,
    file: &File,
    function: &Signature,
    definition: &ast::Fn,
    switch: Option<usize>,
) {
    let name = &function.name;
    let owner = Some(Owner::Function(name.clone()));
    let modules: String =
        syntax::modules_around(definition).iter().map(|module| format!("{module}::")).collect();
    let prefix = if function.is_main() || switch.is_some() { OWN } else { "" };
    let own = format!("super::{modules}{prefix}{name}");
    code.append(file.name, glue::caller(function, &own), owner.clone());
    let Some(number) = switch else { return };
    if !function.is_main() {
        // A function may be defined twice, under `#[cfg]`.
        for namesake in syntax::functions(&file.tree)
            .filter(|other| syntax::name_of(other.syntax()).as_ref() == Some(name))
        {
            rename(code, file, &namesake);
        }
    }
    if !modules.is_empty() {
        // The student's own paths to the function must lead to its switch.
        let import = format!(" pub use {}::{GLUE_MODULE}::{name};", file.module);
        code.insert(file.name, span(definition.syntax().text_range()).end, &import);
    }
    code.append(file.name, glue::switch(function, number, &own), owner);
}

/// Takes the place of a function that is missing, so that its callers compile.
fn add_stub(code: &mut Generated, file: &File, function: &Signature, switch: Option<usize>) {
    if function.is_main() {
        return;
    }
    let owner = Some(Owner::Function(function.name.clone()));
    let Some(number) = switch else {
        code.append(file.name, glue::stub(function, &function.name), owner);
        return;
    };
    let own = format!("{OWN}{}", function.name);
    code.append(file.name, glue::stub(function, &own), owner.clone());
    code.append(file.name, glue::switch(function, number, &own), owner);
}

fn add_conversions(code: &mut Generated, file: &str, definition: &TypeDefinition) {
    if let Some(conversions) = glue::conversions(definition) {
        code.append(file, conversions, Some(Owner::Type(definition.name.clone())));
    }
}

/// Keeps one plain `mod` line for each of the kata's modules. Returns the modules that have none.
fn keep_plain_modules<'a>(root: &SyntaxNode, modules: &[&'a str], text: &mut String) -> Vec<&'a str> {
    let mut undeclared = modules.to_vec();
    for module in root.children().filter_map(ast::Module::cast) {
        let name = syntax::name_of(module.syntax()).unwrap_or_default();
        let mut attributes = syntax::attributes(module.syntax());
        let is_plain = module.semicolon_token().is_some()
            && attributes.all(|(_, text)| text.starts_with("#[allow") || text == "#[macro_use]");
        if is_plain && undeclared.contains(&name.as_str()) {
            undeclared.retain(|other| *other != name);
        } else if modules.contains(&name.as_str()) {
            syntax::blank(text, span(module.syntax().text_range()));
        }
    }
    undeclared
}

/// `#![deny(..)]`, `#![no_std]` and the like would apply to the glue too.
fn blank_crate_settings(root: &SyntaxNode, text: &mut String) {
    for (attribute, words) in syntax::attributes(root) {
        if words.starts_with("#![") && !words.starts_with("#![allow") {
            syntax::blank(text, span(attribute.text_range()));
        }
    }
}

/// The compiler would leave test code out by itself, but not before it has refused a syntax error there.
fn blank_test_code(root: &SyntaxNode, text: &mut String) {
    for node in root.descendants().filter(syntax::is_test_code) {
        syntax::blank(text, span(node.text_range()));
    }
}
