//! The changes of one token or one statement that `verify` makes to a reference.

use crate::syntax::{self, span};
use ra_ap_syntax::{SyntaxKind, SyntaxNode, SyntaxToken, T};
use std::ops::Range;

/// One change to a file.
pub(crate) struct Mutation {
    pub(crate) range: Range<usize>,
    pub(crate) action: Action,
}

/// What is done with the code in a mutation's range.
pub(crate) enum Action {
    ReplaceToken(String),
    RemoveStatement,
}

impl Mutation {
    pub(crate) fn applied_to(&self, file: &str) -> String {
        let new = match &self.action {
            Action::ReplaceToken(new) => new,
            Action::RemoveStatement => "",
        };
        format!("{}{new}{}", &file[..self.range.start], &file[self.range.end..])
    }
}

/// Every mutation of a function or a constant.
pub(crate) fn of(item: &SyntaxNode) -> Vec<Mutation> {
    let mut mutations = Vec::new();
    for token in syntax::tokens(item) {
        if token.parent_ancestors().any(|outer| outer.kind() == SyntaxKind::ATTR) {
            continue;
        }
        for new in replacements(&token) {
            mutations.push(Mutation { range: span(token.text_range()), action: Action::ReplaceToken(new) });
        }
    }
    for statement in item.descendants().filter(|node| node.kind() == SyntaxKind::EXPR_STMT) {
        let range = syntax::start_of(&statement)..span(statement.text_range()).end;
        mutations.push(Mutation { range, action: Action::RemoveStatement });
    }
    mutations
}

/// What is tried in place of a token.
pub(super) fn replacements(token: &SyntaxToken) -> Vec<String> {
    use SyntaxKind::{BIN_EXPR, PREFIX_EXPR, RANGE_EXPR, RANGE_PAT, TOKEN_TREE};
    let text = token.text();
    let parent = token.parent().map(|parent| parent.kind());
    let may_be_operator = matches!(parent, Some(BIN_EXPR | RANGE_EXPR | RANGE_PAT | TOKEN_TREE));
    match token.kind() {
        SyntaxKind::INT_NUMBER => other_integers(text),
        SyntaxKind::FLOAT_NUMBER => other_floats(text),
        SyntaxKind::STRING if text.starts_with('"') => vec![format!("\"x{}", &text[1..])],
        T![true] => vec!["false".to_owned()],
        T![false] => vec!["true".to_owned()],
        T![!] | T![-] if parent == Some(PREFIX_EXPR) => vec![String::new()],
        _ if may_be_operator => other_operators(text).iter().map(|other| other.to_string()).collect(),
        _ => Vec::new(),
    }
}

/// A number as it is written: `1_000u32` has the digits `1000` and the suffix `u32`.
struct Number<'a> {
    digits: String,
    suffix: &'a str,
}

fn number(text: &str) -> Number<'_> {
    let end = text.find(['i', 'u', 'f']).unwrap_or(text.len());
    Number { digits: text[..end].replace('_', ""), suffix: &text[end..] }
}

fn other_integers(text: &str) -> Vec<String> {
    let Number { digits, suffix } = number(text);
    let Ok(value) = digits.parse::<u128>() else { return Vec::new() };
    let neighbours = [value.checked_add(1), value.checked_sub(1)];
    neighbours.into_iter().flatten().map(|other| format!("{other}{suffix}")).collect()
}

fn other_floats(text: &str) -> Vec<String> {
    let Number { digits, suffix } = number(text);
    let Ok(value) = digits.parse::<f64>() else { return Vec::new() };
    let other = if value == 0.0 { 0.1 } else { value * 1.1 };
    vec![format!("{other:?}{suffix}")]
}

fn other_operators(operator: &str) -> &'static [&'static str] {
    match operator {
        "+" => &["-"],
        "-" => &["+"],
        "*" => &["+", "/"],
        "/" => &["*"],
        "%" => &["/"],
        "+=" => &["-=", "="],
        "-=" => &["+=", "="],
        "*=" => &["+="],
        "==" => &["!=", ">=", "<="],
        "!=" => &["=="],
        "<" => &["<=", ">"],
        "<=" => &["<", ">="],
        ">" => &[">=", "<"],
        ">=" => &[">", "<="],
        "&&" => &["||"],
        "||" => &["&&"],
        ".." => &["..="],
        "..=" => &[".."],
        _ => &[],
    }
}
