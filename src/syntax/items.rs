//! Splits a file into its top-level items.

use super::brackets::bracket_step;
use super::tree::{span, tokens};
use ra_ap_syntax::{SyntaxKind, SyntaxNode, T};
use std::ops::Range;

/// A top-level item. After a syntax error the parser may end an item early, so the range
/// runs on to where the item's brackets close, or to its `;`.
pub struct Item {
    pub node: SyntaxNode,
    pub range: Range<usize>,
}

/// The file's items, in order.
pub fn items(root: &SyntaxNode) -> Vec<Item> {
    let mut items: Vec<Item> = Vec::new();
    let mut depth = 0;
    let mut last_is_unfinished = false;
    for node in root.children() {
        let range = span(node.text_range());
        let opened: isize = tokens(&node).map(|token| bracket_step(token.kind())).sum();
        depth = (depth + opened).max(0);
        let is_unfinished = depth > 0 || !ends_as_item(&node);
        if last_is_unfinished && let Some(last) = items.last_mut() {
            last.range.end = range.end;
        } else {
            items.push(Item { node, range });
        }
        last_is_unfinished = is_unfinished;
    }
    items
}

fn ends_as_item(node: &SyntaxNode) -> bool {
    node.kind() == SyntaxKind::ATTR
        || node.last_token().is_none_or(|last| matches!(last.kind(), T![;] | T!['}']))
}
