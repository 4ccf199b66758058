//! Parses source, and reads the tokens, names, attributes and lines of its tree.

use ra_ap_syntax::ast::{self, HasName};
use ra_ap_syntax::{AstNode, Edition, Parse, SourceFile, SyntaxKind, SyntaxNode, SyntaxToken, T, TextRange};
use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::ops::{Range, RangeInclusive};

/// The text of each file, by the name that the kata gives it.
pub type Sources = BTreeMap<String, String>;

/// The parser reads code of 2018 to 2024 with this one. With 2024 it would refuse `gen`, which older code may use as a name.
pub(super) const EDITION: Edition = Edition::Edition2021;

const MOST_KEPT_TREES: usize = 12;
const LARGEST_KEPT_TEXT: usize = 32 << 10;

struct KeptTree {
    text: String,
    tree: Parse<SourceFile>,
}

thread_local! {
    /// The latest trees, the newest first. Each stage asks for the same few files.
    static LATEST: RefCell<VecDeque<KeptTree>> = RefCell::default();
}

fn parse_or_reuse(text: &str) -> Parse<SourceFile> {
    LATEST.with_borrow_mut(|latest| {
        if let Some(kept) = latest.iter().find(|kept| kept.text == text) {
            return kept.tree.clone();
        }
        let tree = SourceFile::parse(text, EDITION);
        if text.len() <= LARGEST_KEPT_TEXT {
            latest.push_front(KeptTree { text: text.to_owned(), tree: tree.clone() });
            latest.truncate(MOST_KEPT_TREES);
        }
        tree
    })
}

/// The root of a file's tree.
pub fn parse(text: &str) -> SyntaxNode {
    parse_or_reuse(text).syntax_node()
}

/// Whether the text is a file with no syntax error.
pub(super) fn parses(text: &str) -> bool {
    parse_or_reuse(text).errors().is_empty()
}

/// A range as byte offsets.
pub fn span(range: TextRange) -> Range<usize> {
    range.into()
}

/// The tokens, without comments and white space.
pub fn tokens(node: &SyntaxNode) -> impl Iterator<Item = SyntaxToken> + use<> {
    let all = node.descendants_with_tokens().filter_map(|element| element.into_token());
    all.filter(|token| !token.kind().is_trivia())
}

/// The text of each of the [`tokens`].
pub fn words(node: &SyntaxNode) -> Vec<String> {
    tokens(node).map(|token| token.text().to_owned()).collect()
}

/// Whether the code has one of these words, outside its comments and strings.
pub(crate) fn has_word(text: &str, words: &[&str]) -> bool {
    // Most code has none, which is seen without a tree.
    words.iter().any(|word| text.contains(word))
        && tokens(&parse(text)).any(|token| words.contains(&token.text().trim_start_matches("r#")))
}

/// The name that the node declares.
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

/// Whether an attribute, written without spaces, makes its item test code.
fn marks_test_code(attribute: &str) -> bool {
    matches!(attribute, "#[cfg(test)]" | "#[test]")
        || attribute.starts_with("#[cfg(all(test,")
        || attribute.ends_with("::test]")
}

/// Whether the node itself is marked as test code.
pub fn is_test_code(node: &SyntaxNode) -> bool {
    attributes(node).any(|(_, text)| marks_test_code(&text))
}

/// Whether it is a function with `#[test]`, or with an attribute such as `#[rstest]`.
pub(crate) fn is_test_function(item: &SyntaxNode) -> bool {
    let makes_test = |attribute: &str| attribute.split('(').next().is_some_and(|it| it.contains("test"));
    item.kind() == SyntaxKind::FN && attributes(item).any(|(_, it)| makes_test(&it))
}

/// Whether the node, or one around it, is marked as test code.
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

/// The `b` and the `c::d` of `use a::{b, c::d};`.
pub(crate) fn import_leaves(import: &SyntaxNode) -> impl Iterator<Item = ast::UseTree> + use<> {
    import.descendants().filter_map(ast::UseTree::cast).filter(|tree| tree.use_tree_list().is_none())
}

/// The lines that a node of this text is on.
pub(crate) fn lines_of(text: &str, node: &SyntaxNode) -> RangeInclusive<usize> {
    let range = span(node.text_range());
    line_of(text, range.start)..=line_of(text, range.end)
}

/// The line that a byte offset is on, counted from 1.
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

/// One side of a pair of `{}`, `()` or `[]`.
#[derive(Clone, Copy)]
pub(super) enum Bracket {
    Opening,
    Closing,
}

impl Bracket {
    pub(super) fn of(kind: SyntaxKind) -> Option<Bracket> {
        match kind {
            T!['{'] | T!['('] | T!['['] => Some(Bracket::Opening),
            T!['}'] | T![')'] | T![']'] => Some(Bracket::Closing),
            _ => None,
        }
    }
}

/// What a token adds to the number of open brackets.
pub fn bracket_step(kind: SyntaxKind) -> isize {
    match Bracket::of(kind) {
        Some(Bracket::Opening) => 1,
        Some(Bracket::Closing) => -1,
        None => 0,
    }
}

/// Whether the two brackets are a pair.
pub(super) fn is_pair(opening: SyntaxKind, closing: SyntaxKind) -> bool {
    matches!((opening, closing), (T!['{'], T!['}']) | (T!['('], T![')']) | (T!['['], T![']']))
}
