//! What the place of an expression says about the edits that can fit there.

use super::kinds::{self, Kind};
use crate::syntax;
use ra_ap_syntax::ast::{self, Expr};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, SyntaxToken, T};

const OPEN_METHODS: [&str; 6] = ["parse", "random", "collect", "into", "sum", "product"];

/// False for the `=` of an assignment to what is no number, since no other operator fits there.
pub(super) fn fits_its_operands(token: &SyntaxToken) -> bool {
    let Some(binary) = token.parent().and_then(ast::BinExpr::cast) else { return true };
    let is_number = |side: Expr| {
        let kind = kinds::of_expression(&side);
        (kind.may_be(Kind::INTEGER) || kind == Kind::Float) && !has_open_type(side.syntax())
    };
    token.kind() != T![=] || binary.lhs().into_iter().chain(binary.rhs()).all(is_number)
}

/// Whether the value takes its type from where it goes, as that of `parse()` does. No operator can then be put between.
pub(super) fn has_open_type(expression: &SyntaxNode) -> bool {
    let words = syntax::words(expression);
    words.windows(2).any(|pair| OPEN_METHODS.contains(&pair[0].as_str()) && pair[1] == "(")
}

/// Whether the expression stands where a number that is one off is a usual error.
pub(super) fn takes_a_number(expression: &Expr) -> bool {
    let node = expression.syntax();
    let Some(parent) = node.parent() else { return false };
    let is_last = parent.last_child().as_ref() == Some(node);
    let is_sure = kinds::of_expression(expression).is_integer();
    match parent.kind() {
        SyntaxKind::RANGE_EXPR => true,
        SyntaxKind::INDEX_EXPR => is_last,
        SyntaxKind::BIN_EXPR => {
            let operator = ast::BinExpr::cast(parent).and_then(|binary| binary.op_token());
            let sign = operator.as_ref().map_or("", SyntaxToken::text);
            ["*", "/", "%"].contains(&sign) || (is_last && !["+", "-", "&&", "||"].contains(&sign))
        }
        SyntaxKind::ARG_LIST
        | SyntaxKind::TUPLE_EXPR
        | SyntaxKind::ARRAY_EXPR
        | SyntaxKind::RECORD_EXPR_FIELD => {
            is_sure || matches!(expression, Expr::PathExpr(_) | Expr::BinExpr(_) | Expr::FieldExpr(_))
        }
        SyntaxKind::LET_STMT => parent.children().any(|pattern| pattern.kind() == SyntaxKind::IDENT_PAT),
        _ => is_answer(node) && returns(node).may_be(Kind::INTEGER),
    }
}

/// Whether the expression is returned, or is the value of a block, a closure or an arm.
pub(super) fn is_answer(node: &SyntaxNode) -> bool {
    use SyntaxKind::{CLOSURE_EXPR, MATCH_ARM, RETURN_EXPR, STMT_LIST};
    node.parent()
        .is_some_and(|parent| matches!(parent.kind(), RETURN_EXPR | STMT_LIST | CLOSURE_EXPR | MATCH_ARM))
}

pub(super) fn is_stored(node: &SyntaxNode) -> bool {
    node.parent().is_some_and(|parent| matches!(parent.kind(), SyntaxKind::LET_STMT | SyntaxKind::ARG_LIST))
}

/// What an answer at this place must be, if it is the function's own.
pub(super) fn returns(node: &SyntaxNode) -> Kind {
    use SyntaxKind::{ARG_LIST, BIN_EXPR, CLOSURE_EXPR, FN, LET_STMT};
    let mut outer = node.ancestors().skip(1);
    let owner =
        outer.find(|outer| matches!(outer.kind(), FN | CLOSURE_EXPR | LET_STMT | BIN_EXPR | ARG_LIST));
    match owner.and_then(ast::Fn::cast) {
        Some(function) => kinds::of_result(&function),
        None => Kind::Unknown,
    }
}
