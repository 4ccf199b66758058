//! Rust source as a syntax tree. The parser survives errors and keeps byte ranges.

pub mod balance;
mod edit;
pub mod literal;
pub mod reach;
mod signature;
pub mod strays;

pub use edit::{Edits, blank, overlay};
pub use signature::{Param, Signature, Type};

use ra_ap_syntax::ast::{self, HasName};
use ra_ap_syntax::{AstNode, Edition, Parse, SourceFile, SyntaxKind, SyntaxNode, SyntaxToken, T, TextRange};
use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

/// The text of each file, by the name that the kata gives it.
pub type Sources = BTreeMap<String, String>;

/// Each stage asks for the same few files, so the latest trees are kept.
fn parsed(text: &str) -> Parse<SourceFile> {
    const MOST_KEPT: usize = 12;
    const LARGEST_KEPT: usize = 32 << 10;
    thread_local!(static LATEST: RefCell<VecDeque<(String, Parse<SourceFile>)>> = RefCell::default());
    LATEST.with_borrow_mut(|latest| {
        if let Some((_, tree)) = latest.iter().find(|(known, _)| known == text) {
            return tree.clone();
        }
        let tree = SourceFile::parse(text, Edition::Edition2024);
        if text.len() <= LARGEST_KEPT {
            latest.push_front((text.to_owned(), tree.clone()));
            latest.truncate(MOST_KEPT);
        }
        tree
    })
}

pub fn parse(text: &str) -> SyntaxNode {
    parsed(text).syntax_node()
}

pub fn span(range: TextRange) -> Range<usize> {
    range.into()
}

/// The tokens, without comments and white space.
pub fn tokens(node: &SyntaxNode) -> impl Iterator<Item = SyntaxToken> + use<> {
    let all = node.descendants_with_tokens().filter_map(|element| element.into_token());
    all.filter(|token| !token.kind().is_trivia())
}

pub fn words(node: &SyntaxNode) -> Vec<String> {
    tokens(node).map(|token| token.text().to_owned()).collect()
}

pub fn name_of(node: &SyntaxNode) -> Option<String> {
    Some(ast::AnyHasName::cast(node.clone())?.name()?.syntax().to_string())
}

/// Where the node's name is, or else its first token: past its comments, either way.
pub fn start_of(node: &SyntaxNode) -> usize {
    let name = node.children().find(|child| child.kind() == SyntaxKind::NAME);
    let first = tokens(name.as_ref().unwrap_or(node)).next();
    first.map_or(node.text_range(), |token| token.text_range()).start().into()
}

/// The node's own attributes, each with its text without spaces.
pub fn attributes(node: &SyntaxNode) -> impl Iterator<Item = (SyntaxNode, String)> + use<> {
    // They come first, and a block may have thousands of other children.
    let attributes = node.children().take_while(|child| child.kind() == SyntaxKind::ATTR);
    attributes.map(|attribute| (attribute.clone(), words(&attribute).concat()))
}

pub fn marks_test_code(attribute: &str) -> bool {
    matches!(attribute, "#[cfg(test)]" | "#[test]")
}

pub fn is_test_code(node: &SyntaxNode) -> bool {
    attributes(node).any(|(_, text)| marks_test_code(&text))
}

pub fn in_test_code(node: &SyntaxNode) -> bool {
    node.ancestors().any(|ancestor| is_test_code(&ancestor))
}

/// The nodes of these kinds that are inside no other of them.
pub fn outermost(
    root: &SyntaxNode,
    kinds: &'static [SyntaxKind],
) -> impl Iterator<Item = SyntaxNode> + use<> {
    let fits = |node: &SyntaxNode| kinds.contains(&node.kind());
    root.descendants().filter(move |node| fits(node) && !node.ancestors().skip(1).any(|outer| fits(&outer)))
}

/// The file's functions, but for test code. One in an inline module counts if no outer one has its name.
pub fn functions(root: &SyntaxNode) -> impl Iterator<Item = ast::Fn> + use<> {
    let mut functions: Vec<ast::Fn> = Vec::new();
    let mut scopes = VecDeque::from([root.clone()]);
    while let Some(scope) = scopes.pop_front() {
        for item in scope.children().filter(|item| !is_test_code(item)) {
            if let Some(items) = ast::Module::cast(item.clone()).and_then(|module| module.item_list()) {
                scopes.push_back(items.syntax().clone());
            }
            let Some(function) = ast::Fn::cast(item) else { continue };
            let name = name_of(function.syntax());
            let is_hidden = || {
                name.as_deref() == Some("main")
                    || functions.iter().any(|outer| name_of(outer.syntax()) == name)
            };
            if scope == *root || !is_hidden() {
                functions.push(function);
            }
        }
    }
    functions.into_iter()
}

/// Whether the node is one of the [`functions`] of its file.
pub(crate) fn is_free_function(node: &SyntaxNode) -> bool {
    node.ancestors().last().is_some_and(|root| functions(&root).any(|function| function.syntax() == node))
}

/// The names of the inline modules that the function is in, the outermost first.
pub(crate) fn modules_around(function: &ast::Fn) -> Vec<String> {
    let modules = function.syntax().ancestors().filter(|node| node.kind() == SyntaxKind::MODULE);
    let mut names: Vec<String> = modules.filter_map(|module| name_of(&module)).collect();
    names.reverse();
    names
}

pub fn function(root: &SyntaxNode, name: &str) -> Option<ast::Fn> {
    functions(root).find(|function| name_of(function.syntax()).as_deref() == Some(name))
}

/// A top-level item. After a syntax error the parser may end an item early, so the range
/// runs on to where the item's brackets close, or to its `;`.
pub struct Item {
    pub node: SyntaxNode,
    pub range: Range<usize>,
}

pub fn items(root: &SyntaxNode) -> Vec<Item> {
    let mut items: Vec<Item> = Vec::new();
    let (mut depth, mut is_open) = (0, false);
    for node in root.children() {
        let range = span(node.text_range());
        let closing = tokens(&node).map(|token| bracket_step(token.kind())).sum::<isize>();
        let is_ended = node.kind() == SyntaxKind::ATTR
            || node.last_token().is_none_or(|last| matches!(last.kind(), T![;] | T!['}']));
        match items.last_mut() {
            Some(open) if is_open => {
                open.range.end = range.end;
            }
            _ => items.push(Item { node, range }),
        }
        depth = (depth + closing).max(0);
        is_open = depth > 0 || !is_ended;
    }
    items
}

pub fn bracket_step(kind: SyntaxKind) -> isize {
    match kind {
        T!['{'] | T!['('] | T!['['] => 1,
        T!['}'] | T![')'] | T![']'] => -1,
        _ => 0,
    }
}

/// Whether the body is only a `todo!()`, perhaps after the `use` lines that came with it.
pub fn is_stub(function: &ast::Fn) -> bool {
    let Some(list) = function.body().and_then(|body| body.stmt_list()) else { return false };
    let statements: Vec<_> = list.syntax().children().filter(|node| node.kind() != SyntaxKind::USE).collect();
    matches!(&statements[..], [only] if matches!(&words(only)[..],
        [name, bang, ..] if bang == "!" && (name == "todo" || name == "unimplemented")))
}

pub fn line_of(text: &str, offset: usize) -> usize {
    text.as_bytes()[..offset.min(text.len())].iter().filter(|byte| **byte == b'\n').count() + 1
}

/// The byte offset of a line and a column, both counted from 1, the column in characters.
pub fn offset_of(text: &str, line: usize, column: usize) -> Option<usize> {
    let mut lines = text.split_inclusive('\n');
    let start: usize = lines.by_ref().take(line.checked_sub(1)?).map(str::len).sum();
    let line = lines.next()?;
    let (within, _) = line.char_indices().take(column.max(1)).last()?;
    Some(start + within)
}
