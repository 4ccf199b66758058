//! Tells a student's own tests, which are left out, from the `#[cfg(test)]` items that the rest of their code uses.

use super::kata_code::InsideTests;
use crate::syntax::{self, Sources};
use ra_ap_syntax::{SyntaxKind, SyntaxNode};
use std::collections::BTreeSet;

/// One of the student's items that is marked as test code.
pub(super) struct TestItem {
    pub file: String,
    pub node: SyntaxNode,
}

/// The test code that must go: all but the helpers of test-only statements, such as `#[cfg(test)] show(n);`.
pub(super) fn to_leave_out(sources: &Sources, roots: &[&str], of_kata: &[InsideTests]) -> Vec<TestItem> {
    let mut items = Vec::new();
    let mut used = BTreeSet::new();
    for module in roots.iter().flat_map(|root| syntax::modules(sources, root)) {
        for node in module.items.children() {
            if syntax::is_test_code(&node) {
                items.push(TestItem { file: module.file.clone(), node });
            } else if !module.is_test && node.kind() != SyntaxKind::MODULE {
                used.extend(
                    node.descendants().filter(syntax::is_test_code).flat_map(|it| syntax::words(&it)),
                );
            }
        }
    }
    if used.is_empty() {
        return items;
    }
    let katas_items: Vec<SyntaxNode> =
        of_kata.iter().flat_map(|it| syntax::parse(&it.text).children()).collect();
    while let Some(at) = items.iter().position(|item| is_helper(&item.node, &used, &katas_items)) {
        used.extend(syntax::words(&items.remove(at).node));
    }
    items
}

fn is_helper(item: &SyntaxNode, used: &BTreeSet<String>, katas_items: &[SyntaxNode]) -> bool {
    let words = syntax::words(item);
    let name = syntax::name_of(item);
    let has_a_test = words.windows(2).any(|pair| pair == ["test", "]"]);
    let is_katas =
        |own: &SyntaxNode| (name.is_some() && syntax::name_of(own) == name) || syntax::words(own) == words;
    !has_a_test
        && !katas_items.iter().any(is_katas)
        && names_given_by(item).iter().any(|name| used.contains(name))
}

fn names_given_by(item: &SyntaxNode) -> Vec<String> {
    match item.kind() {
        SyntaxKind::USE => {
            let last_word = |leaf| syntax::words(ra_ap_syntax::AstNode::syntax(&leaf)).pop();
            syntax::import_leaves(item).filter_map(last_word).collect()
        }
        SyntaxKind::IMPL => {
            let members = item.children().flat_map(|list| list.children());
            members.filter_map(|member| syntax::name_of(&member)).collect()
        }
        _ => Vec::from_iter(syntax::name_of(item)),
    }
}
