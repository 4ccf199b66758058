//! Tells the names that belong to one solution from those that every right solution has.

use super::layout::is_student_file;
use crate::course::package::rust_files;
use crate::files::Files;
use crate::syntax;
use ra_ap_syntax::ast::{self, HasVisibility};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode};
use std::collections::BTreeSet;

/// The names that the solution defines and the skeleton does not, unless they are public and the exercise asks for them.
pub(super) fn own_names(skeleton: &Files, solution: &Files) -> BTreeSet<String> {
    let given: BTreeSet<String> = definitions(skeleton).iter().filter_map(syntax::name_of).collect();
    let texts: Vec<String> =
        skeleton.values().map(|bytes| String::from_utf8_lossy(bytes).into_owned()).collect();
    let written: BTreeSet<&str> = texts.iter().flat_map(|text| syntax::split_into_words(text)).collect();
    let mut own = BTreeSet::new();
    for definition in definitions(solution) {
        let Some(name) = syntax::name_of(&definition) else { continue };
        let is_asked_for = is_public(&definition) && written.contains(name.as_str());
        if !given.contains(&name) && !is_asked_for {
            own.insert(name);
        }
    }
    own
}

/// The items, fields and variants in `src/`, without tests, and without what a trait names.
fn definitions(files: &Files) -> Vec<SyntaxNode> {
    let is_definition = |node: &SyntaxNode| {
        ast::Item::can_cast(node.kind())
            || matches!(node.kind(), SyntaxKind::RECORD_FIELD | SyntaxKind::VARIANT)
    };
    let is_of_trait =
        |node: &SyntaxNode| node.ancestors().filter_map(ast::Impl::cast).any(|it| it.trait_().is_some());
    let mut sources = rust_files(files);
    sources.retain(|name, _| is_student_file(name));
    let nodes = sources.values().flat_map(|text| syntax::parse(text).descendants());
    nodes.filter(|node| is_definition(node) && !is_of_trait(node) && !syntax::in_test_code(node)).collect()
}

fn is_public(definition: &SyntaxNode) -> bool {
    let is_inherited = |node: SyntaxNode| {
        matches!(node.kind(), SyntaxKind::VARIANT | SyntaxKind::TRAIT | SyntaxKind::MACRO_RULES)
    };
    definition.ancestors().any(is_inherited)
        || ast::AnyHasVisibility::cast(definition.clone()).is_some_and(|it| it.visibility().is_some())
}
