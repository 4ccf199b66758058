//! Finds what a name in a function stands for.

use crate::syntax;
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, ast};

/// The top-level item of this name, in the file that has the place.
pub(super) fn item(name: &str, place: &SyntaxNode) -> Option<SyntaxNode> {
    place.ancestors().last()?.children().find(|item| syntax::name_of(item).as_deref() == Some(name))
}

/// Where the variable that this node names is declared.
pub(super) fn declaration(name: &SyntaxNode) -> Option<ast::IdentPat> {
    let text = name.to_string();
    visible_variables(name).into_iter().find(|variable| name_of(variable) == text)
}

pub(super) fn name_of(variable: &ast::IdentPat) -> String {
    syntax::name_of(variable.syntax()).unwrap_or_default()
}

/// The variables that code at this place can name, the nearest first, and without those that are shadowed.
pub(super) fn visible_variables(place: &SyntaxNode) -> Vec<ast::IdentPat> {
    let mut visible: Vec<ast::IdentPat> = Vec::new();
    for inner in place.ancestors().take_while(|inner| inner.kind() != SyntaxKind::FN) {
        let earlier = std::iter::successors(inner.prev_sibling(), SyntaxNode::prev_sibling);
        for variable in earlier.flat_map(|node| declared_for(&node, &inner)) {
            let name = name_of(&variable);
            let is_new = visible.iter().all(|known| name_of(known) != name);
            if is_new && name.starts_with(char::is_lowercase) {
                visible.push(variable);
            }
        }
    }
    visible
}

/// The variables that a node declares for a later node with the same parent.
fn declared_for(node: &SyntaxNode, later: &SyntaxNode) -> Vec<ast::IdentPat> {
    let parent = node.parent().map(|parent| parent.kind());
    let is_block = later.kind() == SyntaxKind::BLOCK_EXPR;
    let pattern = match node.kind() {
        SyntaxKind::PARAM_LIST => Some(node.clone()),
        SyntaxKind::LET_STMT | SyntaxKind::LET_EXPR => {
            node.children().find(|it| ast::Pat::can_cast(it.kind()))
        }
        _ if parent == Some(SyntaxKind::MATCH_ARM) || (parent == Some(SyntaxKind::FOR_EXPR) && is_block) => {
            ast::Pat::can_cast(node.kind()).then(|| node.clone())
        }
        _ => None,
    };
    pattern.iter().flat_map(SyntaxNode::descendants).filter_map(ast::IdentPat::cast).collect()
}
