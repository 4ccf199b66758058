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
        let code: String = fault.code.split_whitespace().collect();
        let spells_it = |run: &[SyntaxToken]| {
            let mut rests = run.iter().scan(code.as_str(), |rest, token| {
                *rest = rest.strip_prefix(token.text())?;
                Some(*rest)
            });
            rests.any(str::is_empty)
        };
        (0..tokens.len())
            .any(|at| spells_it(&tokens[at..]) && (!fault.inside_loop || is_in_loop(&tokens[at])))
    })
}
