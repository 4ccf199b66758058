//! The body of a function that can be edited.

use super::header::Header;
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
    pub header: Header,
}

impl Body {
    /// `None` unless the node is a function that is written and can be copied.
    pub fn of(file: &str, node: &SyntaxNode) -> Option<Body> {
        let function = ast::Fn::cast(node.clone())?;
        let block = function.body()?;
        let is_nested = node.ancestors().skip(1).any(|outer| outer.kind() == SyntaxKind::FN);
        if is_nested || syntax::is_stub(&function) {
            return None;
        }
        Some(Body {
            file: file.to_owned(),
            name: syntax::name_of(node)?,
            offset: span(block.syntax().text_range()).start,
            text: block.syntax().to_string(),
            header: Header::of(&function)?,
        })
    }

    pub fn range(&self) -> Range<usize> {
        self.offset..self.offset + self.text.len()
    }
}
