//! Which of a program's own items a piece of code leads to, by name.

use super::{Sources, is_test_code, name_of, parse, tokens};
use ra_ap_syntax::{SyntaxKind, SyntaxNode, T};
use std::collections::BTreeSet;

/// A function, a constant, a macro or a renaming import.
#[derive(Clone, PartialEq)]
pub struct Definition {
    pub name: String,
    pub file: String,
    pub node: SyntaxNode,
}

impl Definition {
    pub fn is_method(&self) -> bool {
        self.node.parent().is_some_and(|parent| parent.kind() == SyntaxKind::ASSOC_ITEM_LIST)
    }

    pub fn is_top_level(&self) -> bool {
        self.node.parent().is_some_and(|parent| parent.kind() == SyntaxKind::SOURCE_FILE)
    }
}

pub struct Program {
    pub definitions: Vec<Definition>,
}

impl Program {
    pub fn with_tests(sources: &Sources) -> Program {
        let mut definitions = Vec::new();
        for (file, text) in sources {
            for node in parse(text).descendants() {
                let name = match node.kind() {
                    SyntaxKind::FN | SyntaxKind::CONST | SyntaxKind::STATIC | SyntaxKind::MACRO_RULES => {
                        name_of(&node)
                    }
                    SyntaxKind::USE_TREE => node.children().find_map(|rename| name_of(&rename)),
                    _ => None,
                };
                definitions.extend(name.map(|name| Definition { name, file: file.clone(), node }));
            }
        }
        Program { definitions }
    }

    pub fn without_tests(sources: &Sources) -> Program {
        let mut program = Program::with_tests(sources);
        program.definitions.retain(|definition| !definition.node.ancestors().any(|node| is_test_code(&node)));
        program
    }

    pub fn function(&self, file: &str, name: &str) -> Option<&Definition> {
        self.definitions.iter().find(|found| found.file == file && found.name == name && found.is_top_level())
    }

    /// `start`, and all that it leads to without going through a function in `stops`.
    pub fn reached<'a>(&'a self, start: &'a Definition, stops: &[String]) -> Vec<&'a Definition> {
        let (mut reached, mut next) = (vec![start], 0);
        while let Some(from) = reached.get(next).copied() {
            for found in self.named_in(from) {
                if !stops.contains(&found.name) && !reached.iter().any(|known| std::ptr::eq(*known, found)) {
                    reached.push(found);
                }
            }
            next += 1;
        }
        reached
    }

    pub fn named_in(&self, from: &Definition) -> Vec<&Definition> {
        let mut found = Vec::new();
        for (name, usage) in mentions(&from.node) {
            let fits = |definition: &&Definition| {
                definition.name == name
                    && match usage {
                        Usage::Method => definition.is_method(),
                        Usage::Plain => !definition.is_method(),
                        Usage::Qualified => true,
                    }
            };
            let candidates: Vec<&Definition> = self.definitions.iter().filter(fits).collect();
            let is_near = |definition: &&Definition| definition.file == from.file;
            let near_only = usage == Usage::Plain && candidates.iter().any(is_near);
            found.extend(candidates.into_iter().filter(|definition| !near_only || is_near(definition)));
        }
        found
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    Plain,
    Qualified,
    Method,
}

/// The names that the code uses, in macro calls too, but for its own variables and fields.
pub fn mentions(node: &SyntaxNode) -> BTreeSet<(String, Usage)> {
    let patterns = node.descendants().filter(|node| node.kind() == SyntaxKind::IDENT_PAT);
    let variables: BTreeSet<String> = patterns.filter_map(|pattern| name_of(&pattern)).collect();
    let tokens: Vec<_> = tokens(node).collect();
    let kind = |index: usize| tokens.get(index).map(|token| token.kind());
    let mut found = BTreeSet::new();
    for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind() == T![ident]) {
        let (before, earlier) = (kind(index.wrapping_sub(1)), kind(index.wrapping_sub(2)));
        let called = matches!(kind(index + 1), Some(T!['('] | T![!] | T![::]));
        let declares = token.parent().is_some_and(|parent| parent.kind() == SyntaxKind::NAME);
        let usage = match (earlier, before) {
            (_, Some(T![::])) | (Some(T![:]), Some(T![:])) => Usage::Qualified,
            (_, Some(T![.])) if earlier != Some(T![.]) => Usage::Method,
            _ => Usage::Plain,
        };
        let is_data = usage == Usage::Method || (usage == Usage::Plain && variables.contains(token.text()));
        if !declares && (called || !is_data) {
            found.insert((token.text().trim_start_matches("r#").to_owned(), usage));
        }
    }
    found
}

pub fn mentions_name(node: &SyntaxNode, name: &str) -> bool {
    mentions(node).iter().any(|(mentioned, _)| mentioned == name)
}
