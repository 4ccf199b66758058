//! Finds the faults that were planted in a skeleton and are still there.

use crate::course::{Fault, Part};
use crate::syntax;
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxToken};

/// The part's faults whose code is still in the function.
pub fn remaining_faults<'a>(part: &'a Part, source: &str) -> Vec<&'a Fault> {
    let function = (!part.faults.is_empty()).then(|| syntax::function(&syntax::parse(source), &part.id));
    let Some(body) = function.flatten().and_then(|function| function.body()) else { return Vec::new() };
    let tokens: Vec<SyntaxToken> = syntax::tokens(body.syntax()).collect();
    let is_in_loop = |token: &SyntaxToken| {
        token.parent_ancestors().any(|outer| {
            matches!(outer.kind(), SyntaxKind::FOR_EXPR | SyntaxKind::WHILE_EXPR | SyntaxKind::LOOP_EXPR)
        })
    };
    let remaining = part.faults.iter().filter(|fault| {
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
    });
    remaining.collect()
}
