//! Finds the calls of library methods in code, however they are spelled.
//!
//! It works on tokens, since a macro's arguments have no tree.

use super::method_groups::is_list_method;
use super::tokens::FileToken;
use crate::syntax::{self, Definition, DefinitionIndex};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxToken, T, ast};
use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

const PRIMITIVES: [&str; 17] = [
    "str", "char", "bool", "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128",
    "isize", "f32", "f64",
];

/// The calls of methods that the student has defined: by file, the offset at which each call's name ends.
pub(crate) type OwnCalls = BTreeMap<String, BTreeSet<usize>>;

/// One call of a method.
pub(super) struct MethodCall<'a> {
    /// The method's name.
    pub(super) at: FileToken<'a>,
    /// Whether it is written as `a.max(b)` is, and not as `list.max()`.
    pub(super) compares_two: bool,
}

impl MethodCall<'_> {
    pub(super) fn name(&self) -> &str {
        self.at.token.text().trim_start_matches("r#")
    }
}

/// The calls among these tokens of methods that the student has not defined.
pub(super) fn find<'a>(
    index: &DefinitionIndex,
    own_calls: &OwnCalls,
    tokens: &[FileToken<'a>],
) -> Vec<MethodCall<'a>> {
    let aliases = LazyCell::new(|| type_aliases(tokens));
    let words = || (0..tokens.len()).map(|position| Word { tokens, position });
    let has_method_macro = words().any(Word::is_method_placeholder);
    let mut calls = Vec::new();
    for (word, at) in words().zip(tokens) {
        if at.token.kind() != T![ident] {
            continue;
        }
        let is_called_by_dot = word.is_called_by_dot();
        // Finding the aliases reads whole files, so it waits for a word that follows `::`.
        let has_qualifier = !word.qualifier().is_empty();
        let is_method = is_called_by_dot
            || (has_qualifier && word.is_function_of_type(&aliases))
            || (has_method_macro && word.is_list_method_in_macro());
        if !is_method || is_own(index, own_calls, at) {
            continue;
        }
        let compares_two =
            if is_called_by_dot { word.after(2) != ")" } else { word.qualifier() != "Iterator" };
        calls.push(MethodCall { at: at.clone(), compares_two });
    }
    calls
}

/// One token, seen among its neighbours. Inside a macro call, `::` is two tokens.
#[derive(Clone, Copy)]
struct Word<'a> {
    tokens: &'a [FileToken<'a>],
    position: usize,
}

impl<'a> Word<'a> {
    fn token(self) -> &'a SyntaxToken {
        &self.tokens[self.position].token
    }

    /// The text of an earlier token, or nothing.
    fn before(self, steps: usize) -> &'a str {
        self.position.checked_sub(steps).map_or("", |position| self.tokens[position].token.text())
    }

    /// The text of a later token, or nothing.
    fn after(self, steps: usize) -> &'a str {
        self.tokens.get(self.position + steps).map_or("", |at| at.token.text())
    }

    /// The `Vec` of `Vec::push`, or nothing.
    fn qualifier(self) -> &'a str {
        if self.before(1) == "::" {
            return self.before(2);
        }
        if self.before(1) == ":" && self.before(2) == ":" {
            return self.before(3);
        }
        ""
    }

    /// Whether it is the name in `list.push(..)` or `list.sum::<u32>()`.
    fn is_called_by_dot(self) -> bool {
        let follows_dot = self.before(1) == "." && self.before(2) != ".";
        let has_turbofish = self.after(1) == "::" || (self.after(1) == ":" && self.after(2) == ":");
        follows_dot && (self.after(1) == "(" || has_turbofish)
    }

    /// Whether it is the last name in `Vec::push` or `<[u8]>::sort`.
    fn is_function_of_type(self, aliases: &BTreeSet<String>) -> bool {
        let qualifier = self.qualifier();
        let follows_type = qualifier.starts_with(char::is_uppercase)
            || qualifier == ">"
            || PRIMITIVES.contains(&qualifier)
            || aliases.contains(qualifier);
        follows_type && !self.token().text().starts_with(char::is_uppercase)
    }

    /// Whether it is the `$` of `.$name(..)`, which makes a method of whatever word a macro is given.
    fn is_method_placeholder(self) -> bool {
        self.token().text() == "$" && matches!(self.before(1), "." | ":")
    }

    /// Whether it is the name of a list's method, and is handed to a macro.
    fn is_list_method_in_macro(self) -> bool {
        let is_in_macro = self.token().parent().is_some_and(|parent| parent.kind() == SyntaxKind::TOKEN_TREE);
        is_in_macro && is_list_method(self.token().text()) && self.before(1) != "$"
    }
}

/// The names made by `type` and by `use .. as` in the files that have these tokens.
fn type_aliases(tokens: &[FileToken]) -> BTreeSet<String> {
    let by_file = tokens.chunk_by(|one, next| one.file == next.file);
    let roots = by_file.filter_map(|own| own[0].token.parent_ancestors().last());
    roots
        .flat_map(|root| root.descendants())
        .filter(|node| matches!(node.kind(), SyntaxKind::TYPE_ALIAS | SyntaxKind::RENAME))
        .filter_map(|alias| syntax::name_of(&alias))
        .collect()
}

/// Whether the name is that of a method which the student has defined.
fn is_own(index: &DefinitionIndex, own_calls: &OwnCalls, name: &FileToken) -> bool {
    let end = syntax::span(name.token.text_range()).end;
    own_calls.get(name.file).is_some_and(|ends| ends.contains(&end))
        || is_recursive_call(&name.token)
        || implements_trait_method(index, name.token.text())
}

/// Whether it is `self.name(..)` or `Self::name(..)` inside the method of that name.
/// The compiler reports no such call.
fn is_recursive_call(name: &SyntaxToken) -> bool {
    let Some(method) = name.parent_ancestors().find(|node| node.kind() == SyntaxKind::FN) else {
        return false;
    };
    let is_own_type =
        method.ancestors().find_map(ast::Impl::cast).is_some_and(|block| block.trait_().is_none());
    let receiver = name.prev_token().and_then(|dot| dot.prev_token());
    is_own_type
        && syntax::name_of(&method).as_deref() == Some(name.text())
        && receiver.is_some_and(|receiver| matches!(receiver.text(), "self" | "Self"))
}

/// Whether the student has written this method, such as `next` or `fmt`, for one of the library's traits.
fn implements_trait_method(index: &DefinitionIndex, name: &str) -> bool {
    if is_list_method(name) {
        return false;
    }
    let is_for_trait = |method: &Definition| {
        method.node.ancestors().find_map(ast::Impl::cast).is_some_and(|block| block.trait_().is_some())
    };
    index.definitions.iter().any(|found| found.name == name && is_for_trait(found))
}
