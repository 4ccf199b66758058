//! Finds the faults that were planted in a skeleton and are still there.

use crate::course::{Part, PlantedBug};
use crate::syntax;
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxToken};

/// The part's faults whose code is still in the function.
pub fn remaining_faults<'a>(part: &'a Part, source: &str) -> Vec<&'a PlantedBug> {
    if part.faults.is_empty() {
        return Vec::new();
    }
    let function = syntax::function(&syntax::parse(source), &part.id);
    let Some(body) = function.and_then(|function| function.body()) else { return Vec::new() };
    let tokens: Vec<SyntaxToken> = syntax::tokens(body.syntax()).collect();
    part.faults.iter().filter(|fault| is_present(fault, &tokens)).collect()
}

fn is_present(fault: &PlantedBug, tokens: &[SyntaxToken]) -> bool {
    let code: String = fault.code.split_whitespace().collect();
    (0..tokens.len())
        .any(|at| starts_with(&tokens[at..], &code) && (!fault.inside_loop || is_in_loop(&tokens[at])))
}

/// Whether the first few tokens spell exactly `code`, which has no spaces.
fn starts_with(tokens: &[SyntaxToken], code: &str) -> bool {
    let mut rest = code;
    for token in tokens {
        match rest.strip_prefix(token.text()) {
            None => return false,
            Some("") => return true,
            Some(shorter) => rest = shorter,
        }
    }
    false
}

fn is_in_loop(token: &SyntaxToken) -> bool {
    token.parent_ancestors().any(|outer| {
        matches!(outer.kind(), SyntaxKind::FOR_EXPR | SyntaxKind::WHILE_EXPR | SyntaxKind::LOOP_EXPR)
    })
}
