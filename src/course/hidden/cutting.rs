//! Takes items out of a file, with the comments around them.

use crate::syntax::{self, span};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, SyntaxToken, T};
use std::iter::successors;
use std::ops::Range;

/// The text without these items of it.
pub(crate) fn without<'a>(text: &str, items: impl Iterator<Item = &'a SyntaxNode>) -> String {
    let nodes: Vec<&SyntaxNode> = items.collect();
    let mut ranges: Vec<Range<usize>> = nodes.iter().map(|node| range_to_cut(node, &nodes)).collect();
    ranges.sort_by_key(|range| range.start);
    let mut kept = String::new();
    let mut done = 0;
    for range in ranges {
        kept += &text[done..range.start.max(done)];
        done = range.end.max(done);
    }
    kept + &text[done..]
}

fn range_to_cut(node: &SyntaxNode, all: &[&SyntaxNode]) -> Range<usize> {
    if node.kind() != SyntaxKind::USE_TREE {
        return with_comments(node);
    }
    // A list in braces goes with its last name, and so does the whole line.
    let is_emptied =
        |outer: &SyntaxNode| syntax::import_leaves(outer).all(|leaf| all.contains(&leaf.syntax()));
    let around = node.ancestors().filter(|it| matches!(it.kind(), SyntaxKind::USE_TREE | SyntaxKind::USE));
    let widest = around.take_while(is_emptied).last().unwrap_or(node.clone());
    if widest.kind() == SyntaxKind::USE { with_comments(&widest) } else { with_comma(&widest) }
}

fn with_comma(tree: &SyntaxNode) -> Range<usize> {
    let mut range = span(tree.text_range());
    let following = successors(tree.last_token(), SyntaxToken::next_token).skip(1);
    for token in following.take_while(|token| token.kind() == T![,] || token.kind().is_trivia()) {
        range.end = token.text_range().end().into();
    }
    range
}

/// The item, and the comments before and after it that do not clearly belong to its neighbours.
fn with_comments(item: &SyntaxNode) -> Range<usize> {
    let (Some(first), Some(last)) = (syntax::tokens(item).next(), item.last_token()) else {
        return span(item.text_range());
    };
    // Beside the student's own code, a comment that stands alone may be a part of the task.
    let is_among_students_code = item.kind() == SyntaxKind::MODULE
        && syntax::is_test_code(item)
        && item.prev_sibling().is_none_or(|before| !syntax::is_test_code(&before));
    let belongs =
        |token: &SyntaxToken| token.kind().is_trivia() && !(is_among_students_code && has_empty_line(token));
    start_of_cut(&first, &belongs)..end_of_cut(&last, &belongs)
}

fn start_of_cut(first: &SyntaxToken, belongs: &dyn Fn(&SyntaxToken) -> bool) -> usize {
    let mut start = first.text_range().start();
    for token in successors(first.prev_token(), SyntaxToken::prev_token) {
        let is_about_the_module = token.text().starts_with("//!") || token.text().starts_with("/*!");
        let is_space = token.kind() == SyntaxKind::WHITESPACE;
        if !token.kind().is_trivia() || is_about_the_module || (!is_space && !starts_its_line(&token)) {
            break;
        }
        start = token.text_range().start();
        if !belongs(&token) {
            break;
        }
    }
    start.into()
}

fn end_of_cut(last: &SyntaxToken, belongs: &dyn Fn(&SyntaxToken) -> bool) -> usize {
    let mut end = last.text_range().end();
    for token in successors(last.next_token(), SyntaxToken::next_token).take_while(belongs) {
        if token.kind() == SyntaxKind::WHITESPACE {
            continue;
        }
        if token.text().starts_with("///") || (starts_its_line(&token) && touches_next_item(&token)) {
            break;
        }
        end = token.text_range().end();
    }
    end.into()
}

fn has_empty_line(token: &SyntaxToken) -> bool {
    token.kind() == SyntaxKind::WHITESPACE && token.text().matches('\n').count() > 1
}

fn starts_its_line(comment: &SyntaxToken) -> bool {
    comment.prev_token().is_none_or(|before| before.text().contains('\n'))
}

fn touches_next_item(comment: &SyntaxToken) -> bool {
    let mut following = successors(comment.next_token(), SyntaxToken::next_token);
    let next = following.find(|token| !token.kind().is_trivia() || has_empty_line(token));
    next.is_some_and(|token| !token.kind().is_trivia() && token.kind() != T!['}'])
}
