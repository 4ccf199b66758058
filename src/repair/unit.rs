//! The smallest piece of a file that can be taken out alone.

use crate::course::Kata;
use crate::syntax::balance::Unparsable;
use crate::syntax::{self, span};
use ra_ap_syntax::{AstNode, Direction, SyntaxKind, SyntaxNode, T, ast};
use std::ops::Range;

/// A function's body, a whole item, or one name in a `use` list.
#[derive(Clone, PartialEq)]
pub struct Unit {
    pub file: String,
    /// What is taken out. For a body, that is all between its braces.
    pub range: Range<usize>,
    pub name: Option<String>,
    pub name_offset: usize,
    /// It is a free function or another item of the file itself, and no method or import.
    pub is_top_level: bool,
    pub is_test: bool,
    pub text: String,
}

impl Unit {
    /// The whole item, method or imported name at the offset.
    pub fn at(file: &str, root: &SyntaxNode, offset: usize) -> Option<Unit> {
        let item = syntax::items(root).into_iter().rfind(|item| item.range.start <= offset)?;
        let (node, range) = match inner_unit(&item.node, offset) {
            Some(inner) => (inner.clone(), with_comma(&inner)),
            None => (item.node.clone(), item.range),
        };
        let is_import = matches!(node.kind(), SyntaxKind::USE | SyntaxKind::USE_TREE);
        Some(Unit {
            file: file.to_owned(),
            text: root.to_string().get(range.clone())?.to_owned(),
            range,
            name: if is_import { imported_name(&node) } else { syntax::name_of(&node) },
            name_offset: syntax::start_of(&node),
            is_top_level: !is_import && (node == item.node || syntax::is_free_function(&node)),
            is_test: syntax::in_test_code(&node),
        })
    }

    /// The body alone, if the unit is a function that has one.
    pub(crate) fn body(&self, root: &SyntaxNode) -> Option<Unit> {
        let mut functions = root.descendants().filter_map(ast::Fn::cast);
        let function = functions.find(|function| syntax::start_of(function.syntax()) == self.name_offset)?;
        let start = span(function.body()?.stmt_list()?.l_curly_token()?.text_range()).end;
        // After a syntax error the parser may end a body early, so its brace is found by counting.
        let mut depth = 1;
        let mut later = syntax::tokens(root).filter(|token| span(token.text_range()).start >= start);
        let closing = later.find(|token| {
            depth += syntax::bracket_step(token.kind());
            depth == 0
        })?;
        Some(Unit { range: start..span(closing.text_range()).start, ..self.clone() })
    }

    /// Whether only a function's body is taken out, and its signature stays.
    pub(crate) fn is_body(&self) -> bool {
        self.name_offset < self.range.start
    }

    pub(super) fn unparsed(file: &str, text: &str, item: &Unparsable) -> Unit {
        let text = text[item.range.clone()].to_owned();
        let is_plain_function = item.name.is_some() && !text.trim_start().starts_with("#[test]");
        let mentions_tests = text.contains("test]") || text.contains("(test)");
        Unit {
            file: file.to_owned(),
            range: item.range.clone(),
            name: item.name.clone(),
            name_offset: item.likely_offset,
            is_top_level: true,
            is_test: mentions_tests && !is_plain_function,
            text,
        }
    }

    /// Whether the code names this unit, or something that it imports.
    pub fn is_named_in(&self, code: &str) -> bool {
        let names: Vec<&str> = match (&self.name, self.text.trim_start().strip_prefix("use ")) {
            (Some(name), _) => vec![name],
            (None, Some(imported)) => syntax::split_into_words(imported).collect(),
            (None, None) => Vec::new(),
        };
        syntax::split_into_words(code).any(|word| names.contains(&word))
    }

    /// Whether it is one of the kata's functions.
    pub fn is_graded(&self, kata: &Kata) -> bool {
        let function = self.name.as_ref().and_then(|name| kata.function(name));
        self.is_top_level && !self.is_test && function.is_some_and(|function| function.file == self.file)
    }
}

/// What holds the offset inside a top-level item, and can be taken out without the rest of that item.
fn inner_unit(item: &SyntaxNode, offset: usize) -> Option<SyntaxNode> {
    let mut found = None;
    for node in item.descendants().filter(|node| span(node.text_range()).contains(&offset)) {
        let parent = node.parent().map(|parent| parent.kind());
        match parent {
            Some(SyntaxKind::USE_TREE_LIST | SyntaxKind::ITEM_LIST) if node.kind() != SyntaxKind::ATTR => {
                found = Some(node.clone());
            }
            Some(SyntaxKind::ASSOC_ITEM_LIST) if node.kind() == SyntaxKind::FN => found = Some(node.clone()),
            _ => {}
        }
        if node.kind() == SyntaxKind::FN {
            break;
        }
    }
    found
}

/// The node's range, with the comma that follows it in a list.
fn with_comma(node: &SyntaxNode) -> Range<usize> {
    let mut range = span(node.text_range());
    let mut following =
        node.siblings_with_tokens(Direction::Next).skip(1).filter(|next| !next.kind().is_trivia());
    if let Some(comma) = following.next().filter(|next| next.kind() == T![,]) {
        range.end = span(comma.text_range()).end;
    }
    range
}

fn imported_name(import: &SyntaxNode) -> Option<String> {
    let last = syntax::tokens(import).filter(|token| token.kind() == T![ident]).last()?;
    Some(last.text().to_owned())
}
