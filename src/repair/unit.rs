//! The smallest piece of a file that can be set aside alone.

use crate::course::Kata;
use crate::syntax::{self, balance::Unparsable, span};
use ra_ap_syntax::{SyntaxKind, SyntaxNode, T};
use std::ops::Range;

/// A function, another item, or one name in a `use` list.
#[derive(Clone, PartialEq)]
pub struct Unit {
    pub file: String,
    pub range: Range<usize>,
    pub name: Option<String>,
    pub name_offset: usize,
    pub is_top_level: bool,
    pub is_test: bool,
    pub text: String,
}

impl Unit {
    pub fn at(file: &str, root: &SyntaxNode, offset: usize) -> Option<Unit> {
        let item = syntax::items(root).into_iter().rfind(|item| item.range.start <= offset)?;
        let holds = |node: &SyntaxNode| span(node.text_range()).contains(&offset);
        let inner = match item.node.kind() {
            SyntaxKind::USE => {
                item.node.descendants().filter(|node| is_listed_import(node) && holds(node)).last()
            }
            SyntaxKind::IMPL | SyntaxKind::MODULE if !syntax::is_test_code(&item.node) => {
                item.node.descendants().find(|node| node.kind() == SyntaxKind::FN && holds(node))
            }
            _ => None,
        };
        let node = inner.as_ref().unwrap_or(&item.node);
        let mut range = inner.as_ref().map_or(item.range, |inner| span(inner.text_range()));
        let mut following = node
            .siblings_with_tokens(ra_ap_syntax::Direction::Next)
            .skip(1)
            .filter(|next| !next.kind().is_trivia());
        if let Some(comma) = following.next().filter(|next| next.kind() == T![,]) {
            range.end = comma.text_range().end().into();
        }
        let imported = || {
            syntax::tokens(node)
                .filter(|token| token.kind() == T![ident])
                .last()
                .map(|token| token.text().to_owned())
        };
        let is_import = matches!(node.kind(), SyntaxKind::USE | SyntaxKind::USE_TREE);
        Some(Unit {
            file: file.to_owned(),
            text: root.to_string().get(range.clone())?.to_owned(),
            range,
            name: if is_import { imported() } else { syntax::name_of(node) },
            name_offset: syntax::start_of(node),
            is_top_level: !is_import && (inner.is_none() || syntax::is_free_function(node)),
            is_test: syntax::in_test_code(node),
        })
    }

    pub(super) fn unparsed(file: &str, text: &str, item: &Unparsable) -> Unit {
        let text = text[item.range.clone()].to_owned();
        let is_graded_shape = item.name.is_some() && !text.trim_start().starts_with("#[test]");
        Unit {
            file: file.to_owned(),
            range: item.range.clone(),
            name: item.name.clone(),
            name_offset: item.likely_offset,
            is_top_level: true,
            is_test: !is_graded_shape && text.contains("test]") | text.contains("(test)"),
            text,
        }
    }

    /// Whether the code may need this unit.
    pub fn is_named_in(&self, code: &str) -> bool {
        let words = |text| str::split(text, |c: char| !c.is_alphanumeric() && c != '_');
        let imported =
            self.text.trim_start().strip_prefix("use ").filter(|_| self.name.is_none()).unwrap_or_default();
        let names: Vec<&str> =
            words(imported).chain(self.name.as_deref()).filter(|name| !name.is_empty()).collect();
        words(code).any(|word| names.contains(&word))
    }

    pub fn is_graded(&self, kata: &Kata) -> bool {
        let function = self.name.as_ref().and_then(|name| kata.function(name));
        self.is_top_level && !self.is_test && function.is_some_and(|function| function.file == self.file)
    }
}

fn is_listed_import(node: &SyntaxNode) -> bool {
    node.kind() == SyntaxKind::USE_TREE
        && node.parent().is_some_and(|list| list.kind() == SyntaxKind::USE_TREE_LIST)
}
