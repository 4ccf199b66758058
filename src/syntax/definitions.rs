//! A submission's own definitions, and which of them a piece of code leads to, by name.

use super::tree::{Sources, in_test_code, name_of, parse, tokens};
use ra_ap_syntax::{SyntaxKind, SyntaxNode, SyntaxToken, T};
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

    /// The name of its type, or else of its module.
    fn home(&self) -> String {
        let inline =
            self.node.ancestors().find(|it| it.kind() == SyntaxKind::MODULE).and_then(|it| name_of(&it));
        super::outline::owner_of(&self.node)
            .or(inline)
            .unwrap_or_else(|| super::modules::module_name(&self.file).to_owned())
    }

    pub fn is_top_level(&self) -> bool {
        self.node.parent().is_some_and(|parent| parent.kind() == SyntaxKind::SOURCE_FILE)
    }
}

/// Every definition in a set of files.
pub struct DefinitionIndex {
    pub definitions: Vec<Definition>,
}

impl DefinitionIndex {
    /// The nodes for which `defined_name` gives a name, in the order of the files.
    pub fn of(sources: &Sources, defined_name: impl Fn(&SyntaxNode) -> Option<String>) -> DefinitionIndex {
        let mut definitions = Vec::new();
        for (file, text) in sources {
            for node in parse(text).descendants() {
                if let Some(name) = defined_name(&node) {
                    definitions.push(Definition { name, file: file.clone(), node });
                }
            }
        }
        DefinitionIndex { definitions }
    }

    pub fn with_tests(sources: &Sources) -> DefinitionIndex {
        DefinitionIndex::of(sources, defined_name)
    }

    /// With the types too, which lead to the types of their fields.
    pub fn with_types(sources: &Sources) -> DefinitionIndex {
        DefinitionIndex::of(sources, |node| match node.kind() {
            SyntaxKind::STRUCT | SyntaxKind::ENUM | SyntaxKind::TYPE_ALIAS => name_of(node),
            _ => defined_name(node),
        })
    }

    pub fn without_tests(sources: &Sources) -> DefinitionIndex {
        let mut index = DefinitionIndex::with_tests(sources);
        index.definitions.retain(|definition| !in_test_code(&definition.node));
        index
    }

    /// The top-level definition of this name in a file.
    pub fn function(&self, file: &str, name: &str) -> Option<&Definition> {
        self.definitions.iter().find(|found| found.file == file && found.name == name && found.is_top_level())
    }

    /// `start`, and all that it leads to without going through a function in `stops`.
    pub fn reached<'a>(&'a self, start: &'a Definition, stops: &[String]) -> Vec<&'a Definition> {
        let mut reached = vec![start];
        let mut next = 0;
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

    /// The definitions that `from` names itself. A plain name means one in the same file, if there is one.
    pub fn named_in(&self, from: &Definition) -> Vec<&Definition> {
        let mut found = Vec::new();
        for (name, usage) in mentions(&from.node) {
            let mut candidates: Vec<&Definition> = self
                .definitions
                .iter()
                .filter(|other| other.name == name && can_be_used_as(other, usage))
                .collect();
            if usage == Usage::Plain && candidates.iter().any(|other| other.file == from.file) {
                candidates.retain(|other| other.file == from.file);
            }
            if usage == Usage::Qualified && candidates.len() > 1 {
                keep_those_meant(&mut candidates, &qualifiers_of(&from.node, &name));
            }
            found.extend(candidates);
        }
        found
    }
}

/// The `a` and the `b` of `a::name` and `b::name`.
fn qualifiers_of(code: &SyntaxNode, name: &str) -> Vec<String> {
    let mut words = super::tree::words(code);
    words.retain(|word| word != ":" && word != "::");
    words.windows(2).filter(|pair| pair[1] == name).map(|pair| pair[0].clone()).collect()
}

/// If each qualifier is the type or the module of some candidate, the other candidates are not meant.
fn keep_those_meant(candidates: &mut Vec<&Definition>, qualifiers: &[String]) {
    if qualifiers.iter().all(|qualifier| candidates.iter().any(|it| it.home() == *qualifier)) {
        candidates.retain(|it| qualifiers.contains(&it.home()));
    }
}

/// The node's name, if the node is a [`Definition`].
fn defined_name(node: &SyntaxNode) -> Option<String> {
    match node.kind() {
        SyntaxKind::FN | SyntaxKind::CONST | SyntaxKind::STATIC | SyntaxKind::MACRO_RULES => name_of(node),
        SyntaxKind::USE_TREE => node.children().find_map(|rename| name_of(&rename)),
        _ => None,
    }
}

fn can_be_used_as(definition: &Definition, usage: Usage) -> bool {
    match usage {
        Usage::Method => definition.is_method(),
        Usage::Plain => !definition.is_method(),
        Usage::Qualified => true,
    }
}

/// The runs of letters, digits and `_` in a text, which need not be valid Rust.
pub(crate) fn split_into_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// How a name is written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Usage {
    /// `name`
    Plain,
    /// `path::name`
    Qualified,
    /// `value.name`
    Method,
}

/// The names that the code uses, in macro calls too, but for its own variables and fields.
fn mentions(node: &SyntaxNode) -> BTreeSet<(String, Usage)> {
    let patterns = node.descendants().filter(|node| node.kind() == SyntaxKind::IDENT_PAT);
    let variables: BTreeSet<String> = patterns.filter_map(|pattern| name_of(&pattern)).collect();
    let tokens: Vec<SyntaxToken> = tokens(node).collect();
    let mut found = BTreeSet::new();
    for (index, token) in tokens.iter().enumerate() {
        let is_declaration = token.parent().is_some_and(|parent| parent.kind() == SyntaxKind::NAME);
        if token.kind() != T![ident] || is_declaration {
            continue;
        }
        let usage = usage_after(&tokens[..index]);
        let next = tokens.get(index + 1).map(SyntaxToken::kind);
        let is_called = matches!(next, Some(T!['('] | T![!] | T![::]));
        let may_be_data = match usage {
            Usage::Plain => variables.contains(token.text()),
            Usage::Qualified => false,
            Usage::Method => true,
        };
        if is_called || !may_be_data {
            found.insert((token.text().trim_start_matches("r#").to_owned(), usage));
        }
    }
    found
}

/// The usage of a name that follows these tokens. Inside a macro call, `::` and `..` are two tokens each.
fn usage_after(earlier: &[SyntaxToken]) -> Usage {
    let mut kinds = earlier.iter().rev().map(SyntaxToken::kind);
    let last = kinds.next();
    let second_last = kinds.next();
    match last {
        Some(T![::]) => Usage::Qualified,
        Some(T![:]) if second_last == Some(T![:]) => Usage::Qualified,
        Some(T![.]) if second_last != Some(T![.]) => Usage::Method,
        _ => Usage::Plain,
    }
}

/// Whether the name is one of the code's [`mentions`].
pub fn mentions_name(node: &SyntaxNode, name: &str) -> bool {
    mentions(node).iter().any(|(mentioned, _)| mentioned == name)
}
