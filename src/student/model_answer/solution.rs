//! Tells which items of a solution answer which part. It goes by names, and in doubt takes too many.

use crate::course::package::{self, DRIVERS, PROGRAM, TESTS_FOLDER};
use crate::course::{Action, Check, Kata, Part, Subject};
use crate::syntax::{self, Definition, DefinitionIndex, Sources, mentions_name};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, ast};

/// The files of one solution, as items that lead to each other.
pub(crate) struct Solution<'a> {
    kata: &'a Kata,
    pub sources: Sources,
    /// For a package, it has the kata's tests and drivers too.
    index: DefinitionIndex,
}

impl<'a> Solution<'a> {
    pub fn new(kata: &'a Kata, sources: Sources) -> Solution<'a> {
        let mut all = sources.clone();
        if kata.parts.iter().any(|part| part.subject == Subject::AllCode) {
            all.extend(code_of_checks(kata));
        }
        Solution { kata, sources, index: DefinitionIndex::of(&all, outer_item_name) }
    }

    pub fn items(&self) -> &[Definition] {
        &self.index.definitions
    }

    /// Whether it has this item too, apart from comments and layout.
    pub fn has(&self, item: &Definition) -> bool {
        let mut namesakes = self.items().iter().filter(|own| own.file == item.file && own.name == item.name);
        namesakes.any(|own| syntax::words(&own.node) == syntax::words(&item.node))
    }

    /// The items that answer the part, with their helpers.
    pub fn code_of(&self, part: &Part) -> Vec<&Definition> {
        if part.subject != Subject::AllCode {
            return self.code_of_function_part(part);
        }
        // Operators and `{}` call a trait's methods without naming them, so any check may reach those.
        let mut starts: Vec<&Definition> =
            self.items().iter().filter(|item| item.node.kind() == SyntaxKind::IMPL).collect();
        for check in &part.checks {
            starts.extend(self.entries(part, check));
        }
        let mut code = self.reached(&starts);
        code.retain(|item| self.sources.contains_key(&item.file) && !syntax::in_test_code(&item.node));
        code
    }

    fn code_of_function_part(&self, part: &Part) -> Vec<&Definition> {
        let Subject::Tests { of } = &part.subject else {
            let mut code = self.reached(&self.functions_named(&part.id));
            code.retain(|item| !syntax::in_test_code(&item.node));
            return code;
        };
        let mut code = Vec::new();
        for test in self.items().iter().filter(|item| syntax::is_test_code(&item.node)) {
            let reached = self.reached(&[test]);
            if reached.iter().any(|item| mentions_name(&item.node, of)) {
                code.push(test);
            }
        }
        self.reached(&code)
    }

    /// Where a check of a package starts. If that can't be told, as for a doc test or a lint, it is everywhere.
    fn entries(&self, part: &Part, check: &Check) -> Vec<&Definition> {
        let mut entries = Vec::new();
        match &check.action {
            Action::Calls(_) => {
                entries = self.functions_named(&part.id);
                entries.retain(|function| function.file == DRIVERS);
            }
            Action::Test => {
                entries = self.functions_named(check.id.rsplit("::").next().unwrap_or_default());
                entries.retain(|function| syntax::is_test_code(&function.node));
            }
            Action::Program(_) => entries.extend(self.index.function(PROGRAM, "main")),
            Action::Compiles | Action::Lint(_) | Action::StudentTests { .. } | Action::OwnTests { .. } => {}
        }
        if entries.is_empty() {
            return self.items().iter().collect();
        }
        entries
    }

    fn functions_named(&self, name: &str) -> Vec<&Definition> {
        let is_function = |item: &&Definition| item.node.kind() == SyntaxKind::FN && !item.is_method();
        self.items().iter().filter(is_function).filter(|item| item.name == name).collect()
    }

    /// All that the starts lead to without going through the function of a part, in the order of the files.
    fn reached<'s>(&'s self, starts: &[&'s Definition]) -> Vec<&'s Definition> {
        let stops: Vec<String> = self.kata.function_parts().map(|part| part.id.clone()).collect();
        let mut reached: Vec<&Definition> = Vec::new();
        for start in starts {
            if !reached.contains(start) {
                reached.extend(self.index.reached(start, &stops));
            }
        }
        self.items().iter().filter(|item| reached.contains(item)).collect()
    }
}

/// A package's tests and drivers. The tests inside `src/` are those of the skeleton, under a path of their own.
fn code_of_checks(kata: &Kata) -> Sources {
    let mut sources = Sources::new();
    for (file, text) in package::rust_files(&kata.skeleton_files()) {
        if file.starts_with(TESTS_FOLDER) {
            sources.insert(file, text);
            continue;
        }
        let tests = syntax::parse(&text).descendants().filter(syntax::is_test_code);
        sources.insert(format!("{file}{}", package::ORIGINAL), crate::text::joined(tests, "\n"));
    }
    if let Some(drivers) = kata.trusted(DRIVERS) {
        sources.insert(DRIVERS.to_owned(), drivers.to_owned());
    }
    sources
}

/// The name of an item that can be shown by itself, which is one that is inside no other.
fn outer_item_name(node: &SyntaxNode) -> Option<String> {
    item_name(node).filter(|_| node.ancestors().skip(1).all(|outer| item_name(&outer).is_none()))
}

/// The name by which other code leads to the item. For the `impl` of a trait, it is the name of the type.
fn item_name(node: &SyntaxNode) -> Option<String> {
    use SyntaxKind::{CONST, ENUM, FN, IMPL, MACRO_RULES, STATIC, STRUCT, TRAIT, TYPE_ALIAS, USE_TREE};
    match node.kind() {
        FN | CONST | STATIC | MACRO_RULES | STRUCT | ENUM | TRAIT | TYPE_ALIAS => syntax::name_of(node),
        USE_TREE => node.children().find_map(|rename| syntax::name_of(&rename)),
        IMPL => {
            let block = ast::Impl::cast(node.clone())?;
            block.trait_()?;
            let names = syntax::Type::of(block.self_ty()).names();
            Some(names.into_iter().next().unwrap_or_default())
        }
        _ => None,
    }
}
