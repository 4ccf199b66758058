//! Code as it is compared between students: item by item, without its names, comments and layout.

use crate::course::package::SOURCE_FOLDER;
use crate::syntax::{self, Sources};
use ra_ap_syntax::{SyntaxKind, SyntaxNode, SyntaxToken, T};
use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

const ITEMS: [SyntaxKind; 6] = [
    SyntaxKind::MACRO_RULES,
    SyntaxKind::FN,
    SyntaxKind::CONST,
    SyntaxKind::STATIC,
    SyntaxKind::STRUCT,
    SyntaxKind::ENUM,
];

/// A function, a constant or a type.
pub(super) struct ComparedItem<'a> {
    pub(super) file: &'a String,
    pub(super) node: SyntaxNode,
    pub(super) tokens: Vec<SyntaxToken>,
    /// For each token, a hash of the word that it counts as.
    pub(super) words: Vec<u64>,
}

/// Whether the token follows one dot, as a method or a field does, and not the two of a range.
fn follows_a_dot(token: &SyntaxToken) -> bool {
    let before = std::iter::successors(token.prev_token(), SyntaxToken::prev_token);
    let kinds: Vec<SyntaxKind> =
        before.map(|other| other.kind()).filter(|kind| !kind.is_trivia()).take(2).collect();
    matches!(kinds[..], [T![.], kind] if kind != T![.])
}

/// The token as it is compared. All names that the student chose count as one, in a format string too.
fn word(token: &SyntaxToken, chosen: &BTreeSet<String>) -> u64 {
    match token.kind() {
        T![ident] if chosen.contains(token.text()) && !follows_a_dot(token) => hash_of("$"),
        SyntaxKind::STRING => {
            let pieces = token.text().split('{');
            let text: String =
                pieces.map(|piece| piece.split_once('}').map_or(piece, |(_, after)| after)).collect();
            hash_of(&text)
        }
        _ => hash_of(token.text()),
    }
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The items of all the files, in their order.
pub(super) fn compared_items(sources: &Sources) -> Vec<ComparedItem<'_>> {
    let roots: Vec<(&String, SyntaxNode)> =
        sources.iter().map(|(file, text)| (file, syntax::parse(text))).collect();
    let names =
        roots.iter().flat_map(|(_, root)| root.descendants()).filter(|node| node.kind() == SyntaxKind::NAME);
    let chosen: BTreeSet<String> = names.map(|name| name.to_string()).filter(|name| name != "None").collect();
    let mut items = Vec::new();
    for (file, root) in &roots {
        for node in syntax::outermost(root, &ITEMS) {
            // The tests in a package are the kata's, whatever file a student has copied them to.
            if file.starts_with(SOURCE_FOLDER) && syntax::in_test_code(&node) {
                continue;
            }
            // A formatter adds and removes commas and braces.
            let tokens: Vec<SyntaxToken> = syntax::tokens(&node)
                .filter(|token| !matches!(token.kind(), T![,] | T!['{'] | T!['}']))
                .collect();
            let words = tokens.iter().map(|token| word(token, &chosen)).collect();
            items.push(ComparedItem { file, node, tokens, words });
        }
    }
    items
}

/// A hash of each run of `length` words, in their order.
pub(super) fn run_hashes(words: &[u64], length: usize) -> Vec<u64> {
    words.windows(length).map(hash_of).collect()
}
