//! Finds the bugs that were planted in a skeleton and are still there.

use crate::course::{Part, PlantedBug};
use crate::syntax::{self, span};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, SyntaxToken, ast};
use std::ops::Range;

/// Where a planted bug's code is.
pub(crate) struct BugPlace {
    pub range: Range<usize>,
    /// The node that its first token is in.
    pub node: SyntaxNode,
}

/// The part's bugs whose code is still in the function.
pub fn remaining_faults<'a>(part: &'a Part, source: &str) -> Vec<&'a PlantedBug> {
    if part.bugs.is_empty() {
        return Vec::new();
    }
    let Some(function) = syntax::function(&syntax::parse(source), &part.id) else { return Vec::new() };
    part.bugs.iter().filter(|bug| find_bug(bug, &function).is_some()).collect()
}

pub(crate) fn find_bug(bug: &PlantedBug, function: &ast::Fn) -> Option<BugPlace> {
    let tokens: Vec<SyntaxToken> = syntax::tokens(function.body()?.syntax()).collect();
    let code: String = bug.code.split_whitespace().collect();
    for (position, first) in tokens.iter().enumerate() {
        let Some(last) = last_token(&tokens[position..], &code) else { continue };
        if !bug.inside_loop || first.parent_ancestors().any(|outer| is_loop(&outer)) {
            let range = span(first.text_range().cover(last.text_range()));
            return Some(BugPlace { range, node: first.parent()? });
        }
    }
    None
}

/// If the first few tokens spell exactly `code`, which has no spaces: the last of them.
fn last_token<'a>(tokens: &'a [SyntaxToken], code: &str) -> Option<&'a SyntaxToken> {
    let mut rest = code;
    for token in tokens {
        rest = rest.strip_prefix(token.text())?;
        if rest.is_empty() {
            return Some(token);
        }
    }
    None
}

pub(crate) fn is_loop(node: &SyntaxNode) -> bool {
    matches!(node.kind(), SyntaxKind::FOR_EXPR | SyntaxKind::WHILE_EXPR | SyntaxKind::LOOP_EXPR)
}
