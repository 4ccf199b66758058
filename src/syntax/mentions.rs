//! The names that a piece of code uses.

use super::tree::{name_of, tokens};
use ra_ap_syntax::{SyntaxKind, SyntaxNode, SyntaxToken, T};
use std::collections::BTreeSet;

/// The runs of letters, digits and `_` in a text, which need not be valid Rust.
pub(crate) fn split_into_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// How a name is written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    /// `name`
    Plain,
    /// `path::name`
    Qualified,
    /// `value.name`
    Method,
}

/// The names that the code uses, in macro calls too, but for its own variables and fields.
pub fn mentions(node: &SyntaxNode) -> BTreeSet<(String, Usage)> {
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
