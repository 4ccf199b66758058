//! Tells a function that only lists the inputs of the visible tests from a table that the task asks for.

use crate::syntax::outline::Item;
use crate::syntax::{self, Outline};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, SyntaxToken, T};
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// Fewer values may well be the rule itself, such as the two days of a weekend.
const FEWEST_INPUTS: usize = 3;
/// Any code has these.
const COMMON_VALUES: [&str; 4] = ["0", "1", "2", ""];
/// With one of these, code works something out.
const WORKING: [&str; 16] =
    ["+", "/", "%", "^", "<=", ">=", "<<", ">>", "..=", "..", "+=", "-=", "*=", "for", "while", "loop"];
/// The methods that a table needs.
const PLAIN_METHODS: [&str; 17] = [
    "contains",
    "as_str",
    "as_slice",
    "as_ref",
    "to_string",
    "to_owned",
    "to_vec",
    "into",
    "clone",
    "eq",
    "iter",
    "into_iter",
    "find",
    "any",
    "map",
    "unwrap",
    "unwrap_or",
];

/// Whether the function only compares its input with fixed values, and answers with fixed values.
pub(crate) fn is_lookup(item: &Item, code: &Outline) -> bool {
    let Some(body) = item.function().and_then(|function| function.body()) else { return false };
    let tokens = Vec::from_iter(syntax::tokens(body.syntax()));
    let works = |[before, token, next]: &[SyntaxToken; 3]| {
        let is_call = token.kind() == T![ident]
            && next.kind() == T!['(']
            && token.text().starts_with(char::is_lowercase);
        let is_plain = before.kind() == T![::] || PLAIN_METHODS.contains(&token.text());
        let is_operator = token.parent().is_some_and(|parent| parent.kind() == SyntaxKind::BIN_EXPR);
        (is_call && !is_plain)
            || WORKING.contains(&token.text())
            || (is_operator && ["-", "*", "<", ">", "&"].contains(&token.text()))
    };
    !tokens.array_windows().any(works) && values_named_by(item, code).len() >= FEWEST_INPUTS
}

/// The values in a function's body, and in the constants that it names.
fn values_named_by(item: &Item, code: &Outline) -> BTreeSet<String> {
    let Some(body) = item.function().and_then(|function| function.body()) else { return BTreeSet::new() };
    let constants =
        code.items.iter().filter(|it| matches!(it.node.kind(), SyntaxKind::CONST | SyntaxKind::STATIC));
    let named = constants.filter(|it| syntax::mentions_name(body.syntax(), syntax::last_name(&it.name)));
    let values = named.filter_map(|it| it.node.last_child()).flat_map(|value| values_in(&value));
    values.chain(values_in(body.syntax())).collect()
}

/// From the smallest to the largest number that a [lookup](is_lookup) compares its input with.
pub(crate) fn range_of_inputs(item: &Item) -> Option<RangeInclusive<i128>> {
    let is_input = |token: &SyntaxToken| {
        let around = token.parent_ancestors().nth(1).map(|node| node.kind());
        token.kind() == SyntaxKind::INT_NUMBER
            && matches!(around, Some(SyntaxKind::LITERAL_PAT | SyntaxKind::BIN_EXPR))
    };
    let numbers: BTreeSet<i128> =
        syntax::tokens(&item.node).filter(is_input).filter_map(|it| it.text().parse().ok()).collect();
    Some(*numbers.first()?..=*numbers.last()?)
}

/// Whether the values that a [lookup](is_lookup) names come from the tests, and the reference needs no such list.
pub(crate) fn lists_only_inputs_of(
    item: &Item,
    code: &Outline,
    tests: &[SyntaxNode],
    reference: &Outline,
) -> bool {
    let of_tests: BTreeSet<String> = tests.iter().flat_map(values_in).collect();
    let own = values_named_by(item, code);
    let listed: BTreeSet<&String> = own.intersection(&of_tests).collect();
    // One more value may be the answer for all other input.
    let unlisted =
        own.iter().filter(|value| !listed.contains(value) && !COMMON_VALUES.contains(&value.as_str()));
    if listed.len() < FEWEST_INPUTS
        || unlisted.count() > 1
        || reference.named(&item.name).any(|it| is_lookup(it, reference))
    {
        return false;
    }
    let solved: BTreeSet<String> = reference.items.iter().flat_map(|it| values_in(&it.node)).collect();
    let is_text = |value: &str| !value.starts_with(|first: char| first.is_ascii_digit());
    let is_in_reference =
        |value: &str| solved.iter().any(|it| it == value || (is_text(value) && it.contains(value)));
    let telling: Vec<&&String> =
        listed.iter().filter(|value| !COMMON_VALUES.contains(&value.as_str())).collect();
    // A rule has a few of the tests' values too, such as the 3 and the 5 of FizzBuzz.
    let shared = telling.iter().filter(|value| is_in_reference(value)).count();
    shared < FEWEST_INPUTS && shared < telling.len().div_ceil(2)
}

/// The numbers, characters and strings in some code, without their quotes and suffixes.
fn values_in(code: &SyntaxNode) -> BTreeSet<String> {
    let value = |token: SyntaxToken| match token.kind() {
        SyntaxKind::INT_NUMBER | SyntaxKind::FLOAT_NUMBER => {
            token.text().split(['i', 'u', 'f']).next().map(|digits| digits.replace('_', ""))
        }
        SyntaxKind::STRING | SyntaxKind::CHAR => Some(token.text().trim_matches(['"', '\'']).to_owned()),
        _ => None,
    };
    syntax::tokens(code).filter_map(value).collect()
}
