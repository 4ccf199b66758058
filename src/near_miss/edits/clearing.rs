//! The edits that take out a line which starts a program to clear the screen. The sandbox ends a call for that line.

use super::small::{SmallEdit, Sort};
use crate::syntax::{self, Body, span};
use ra_ap_syntax::{SyntaxKind, SyntaxNode};

/// `file` is the text that the body is in.
pub(crate) fn without_clearing(file: &str, body: &Body) -> Vec<SmallEdit> {
    if !body.text.contains("Command") {
        return Vec::new();
    }
    let statements = syntax::parse(file).descendants().filter(clears_screen).map(|it| span(it.text_range()));
    let own = statements.filter(|range| body.range().contains(&range.start));
    own.map(|range| SmallEdit { sort: Sort::Token, range, replacement: String::new() }).collect()
}

fn clears_screen(statement: &SyntaxNode) -> bool {
    if !matches!(statement.kind(), SyntaxKind::EXPR_STMT | SyntaxKind::LET_STMT) {
        return false;
    }
    let code = syntax::words(statement).concat();
    !code.contains('{')
        && code.contains("Command::new(")
        && (code.contains("\"clear\"") || code.contains("cls\""))
}
