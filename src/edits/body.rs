//! The body of a function that can be edited.

use crate::syntax::{self, span};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, ast};
use std::ops::Range;

#[derive(Clone, PartialEq)]
pub(crate) struct Body {
    pub file: String,
    /// The function's name.
    pub name: String,
    /// Where its opening brace is in the file.
    pub offset: usize,
    /// With its braces.
    pub text: String,
}

impl Body {
    /// `None` unless the node is a function whose body can stand beside copies of itself.
    pub fn of(file: &str, node: &SyntaxNode) -> Option<Body> {
        let function = ast::Fn::cast(node.clone())?;
        let block = function.body()?;
        let has = |node: &SyntaxNode, kind| node.descendants().any(|inner| inner.kind() == kind);
        let hides_its_type =
            function.ret_type().is_some_and(|it| has(it.syntax(), SyntaxKind::IMPL_TRAIT_TYPE));
        // Each copy of a closure has a type of its own.
        if hides_its_type && has(block.syntax(), SyntaxKind::CLOSURE_EXPR) {
            return None;
        }
        let is_nested = node.ancestors().skip(1).any(|outer| outer.kind() == SyntaxKind::FN);
        if is_nested || function.const_token().is_some() || syntax::is_stub(&function) {
            return None;
        }
        Some(Body {
            file: file.to_owned(),
            name: syntax::name_of(node)?,
            offset: span(block.syntax().text_range()).start,
            text: block.syntax().to_string(),
        })
    }

    pub fn range(&self) -> Range<usize> {
        self.offset..self.offset + self.text.len()
    }
}
