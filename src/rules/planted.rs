//! Finds the faults that were planted in a skeleton and are still there.

use crate::course::{Fault, Part};
use crate::syntax;
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxToken};

/// The first of the part's faults whose code is still in the function.
pub fn remaining_fault<'a>(part: &'a Part, source: &str) -> Option<&'a Fault> {
    if part.faults.is_empty() {
        return None;
    }
    let body = syntax::function(&syntax::parse(source), &part.id)?.body()?;
    let tokens: Vec<SyntaxToken> = syntax::tokens(body.syntax()).collect();
    let is_in_loop = |token: &SyntaxToken| {
        token.parent_ancestors().any(|outer| {
            matches!(outer.kind(), SyntaxKind::FOR_EXPR | SyntaxKind::WHILE_EXPR | SyntaxKind::LOOP_EXPR)
        })
    };
    part.faults.iter().find(|fault| {
        let pattern = syntax::words(&syntax::parse(&format!("fn f() {{ {} }}", fault.code)));
        let pattern = &pattern[5..pattern.len() - 1];
        let mut runs = tokens.windows(pattern.len().max(1));
        runs.any(|run| {
            run.iter().map(SyntaxToken::text).eq(pattern) && (!fault.inside_loop || is_in_loop(&run[0]))
        })
    })
}
