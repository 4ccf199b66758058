//! Finds the functions and the other top-level items of a file.

use super::signature::Signature;
use super::tree::{bracket_step, is_test_code, name_of, span, tokens, words};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, T, ast};
use std::collections::VecDeque;
use std::ops::Range;

/// The file's functions, but for test code. One in an inline module counts if no outer one has its name.
pub fn functions(root: &SyntaxNode) -> impl Iterator<Item = ast::Fn> + use<> {
    let mut found: Vec<ast::Fn> = Vec::new();
    let mut scopes = VecDeque::from([root.clone()]);
    while let Some(scope) = scopes.pop_front() {
        for item in scope.children().filter(|item| !is_test_code(item)) {
            if let Some(items) = ast::Module::cast(item.clone()).and_then(|module| module.item_list()) {
                scopes.push_back(items.syntax().clone());
            }
            let Some(function) = ast::Fn::cast(item) else { continue };
            if scope == *root || counts_in_module(&function, &found) {
                found.push(function);
            }
        }
    }
    found.into_iter()
}

/// Whether a function in an inline module counts as the file's. A `main` there starts no program.
fn counts_in_module(function: &ast::Fn, outer: &[ast::Fn]) -> bool {
    if Signature::of(function, "").is_main() {
        return false;
    }
    let name = name_of(function.syntax());
    !outer.iter().any(|other| name_of(other.syntax()) == name)
}

/// Whether the node is one of the [`functions`] of its file.
pub(crate) fn is_free_function(node: &SyntaxNode) -> bool {
    node.ancestors().last().is_some_and(|root| functions(&root).any(|function| function.syntax() == node))
}

/// The names of the inline modules that the function is in, the outermost first.
pub(crate) fn modules_around(function: &ast::Fn) -> Vec<String> {
    let modules = function.syntax().ancestors().filter(|node| node.kind() == SyntaxKind::MODULE);
    let mut names: Vec<String> = modules.filter_map(|module| name_of(&module)).collect();
    names.reverse();
    names
}

/// The one of the file's [`functions`] that has this name.
pub fn function(root: &SyntaxNode, name: &str) -> Option<ast::Fn> {
    functions(root).find(|function| name_of(function.syntax()).as_deref() == Some(name))
}

/// Whether the body is only a `todo!()`, perhaps after the `use` lines that came with it.
pub fn is_stub(function: &ast::Fn) -> bool {
    let Some(list) = function.body().and_then(|body| body.stmt_list()) else { return false };
    let statements: Vec<_> = list.syntax().children().filter(|node| node.kind() != SyntaxKind::USE).collect();
    let [only] = &statements[..] else { return false };
    is_todo(only)
}

/// Whether the body is empty, or ends in a `todo!()`.
pub(crate) fn is_unfinished(function: &ast::Fn) -> bool {
    let list = function.body().and_then(|body| body.stmt_list());
    let Some(last) = list.and_then(|list| list.syntax().last_child()) else { return true };
    is_todo(&last)
}

fn is_todo(statement: &SyntaxNode) -> bool {
    let [name, bang, ..] = &words(statement)[..] else { return false };
    bang == "!" && (name == "todo" || name == "unimplemented")
}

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
