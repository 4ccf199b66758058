//! Tells the names that a student chose, and a copier could change, from those of the language and its library.
//!
//! One word can be both, as in `let count = all.iter().count()`, so its place decides. The tokens around it tell
//! the place, since the arguments of a macro have no tree.

use crate::error::Result;
use crate::syntax::{self, Sources};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, SyntaxToken, T, ast};
use std::collections::HashSet;

const PRIMITIVE_TYPES: [&str; 17] = [
    "bool", "char", "str", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32",
    "u64", "u128", "usize",
];

/// The names of the methods that anyone in the class has written.
///
/// Only types could tell a student's `push` from `Vec`'s. So such a name is left out of everyone's code alike.
#[derive(Default)]
pub(crate) struct Methods(HashSet<String>);

impl Methods {
    pub(crate) fn of(class: &[&Sources]) -> Result<Methods> {
        let of_each = crate::judge::on_every_core(class, |sources| Ok(methods_in(sources)))?;
        Ok(Methods(of_each.into_iter().flatten().collect()))
    }
}

fn methods_in(sources: &Sources) -> Vec<String> {
    let with_methods = sources.values().filter(|text| text.contains("self"));
    let functions = with_methods.flat_map(|text| syntax::parse(text).descendants()).filter_map(ast::Fn::cast);
    let methods =
        functions.filter(|function| function.param_list().and_then(|list| list.self_param()).is_some());
    methods.filter_map(|method| syntax::name_of(method.syntax())).collect()
}

/// The names that one student's code declares.
pub(super) struct ChosenNames<'a> {
    variables: HashSet<String>,
    macros: HashSet<String>,
    /// Those that a path can start with: modules and types.
    path_starts: HashSet<String>,
    /// Those that a path can end with: functions, constants and variants too.
    items: HashSet<String>,
    methods: &'a Methods,
}

impl<'a> ChosenNames<'a> {
    pub(super) fn of<'r>(
        roots: impl Iterator<Item = &'r SyntaxNode>,
        methods: &'a Methods,
    ) -> ChosenNames<'a> {
        let [mut variables, mut macros, mut path_starts, mut items] = <[HashSet<String>; 4]>::default();
        for name in roots.flat_map(SyntaxNode::descendants).filter(|node| node.kind() == SyntaxKind::NAME) {
            let Some(declaration) = name.parent() else { continue };
            let text = name.to_string();
            let names = match declaration.kind() {
                SyntaxKind::RECORD_FIELD => continue,
                // In a pattern, `None` is parsed as a new variable.
                SyntaxKind::IDENT_PAT if text == "None" => continue,
                SyntaxKind::IDENT_PAT => &mut variables,
                SyntaxKind::MACRO_RULES => &mut macros,
                SyntaxKind::FN | SyntaxKind::CONST | SyntaxKind::STATIC | SyntaxKind::VARIANT => &mut items,
                _ => &mut path_starts,
            };
            names.insert(text);
        }
        items.extend(path_starts.iter().cloned());
        ChosenNames { variables, macros, path_starts, items, methods }
    }

    /// Whether the name, between these tokens, is one that the student chose.
    pub(super) fn has(&self, before: &[SyntaxToken], name: &str, after: &[SyntaxToken]) -> bool {
        let kind_after = |steps: usize| after.get(steps).map(SyntaxToken::kind);
        let is_called = kind_after(0) == Some(T!['(']);
        let starts_a_path =
            kind_after(0) == Some(T![::]) || [kind_after(0), kind_after(1)] == [Some(T![:]); 2];
        if ends_with_one_dot(before) {
            let is_method = is_called || starts_a_path;
            return !is_method || self.methods.0.contains(name);
        }
        if kind_after(0) == Some(T![!]) && matches!(kind_after(1), Some(T!['('] | T!['['] | T!['{'])) {
            return self.macros.contains(name);
        }
        if let Some(start) = start_of_path(before) {
            let is_own_path = start.kind() != T![ident] || self.path_starts.contains(start.text());
            return is_own_path && self.items.contains(name);
        }
        if starts_a_path {
            return self.path_starts.contains(name);
        }
        // What a macro's arguments declare is not known, but only a variable stands alone in lower case.
        let is_variable =
            !is_called && !name.starts_with(char::is_uppercase) && !PRIMITIVE_TYPES.contains(&name);
        is_variable || self.variables.contains(name) || self.items.contains(name)
    }
}

/// Whether a method or a field comes next. The two dots of a range are two tokens in a macro's arguments.
fn ends_with_one_dot(tokens: &[SyntaxToken]) -> bool {
    matches!(tokens, [.., other, last] if last.kind() == T![.] && other.kind() != T![.])
}

/// The first name of the path that the tokens end in, as `std` is of `std::cmp::`. `None` if they end in no `::`.
fn start_of_path(mut tokens: &[SyntaxToken]) -> Option<&SyntaxToken> {
    let mut start = None;
    while let Some(rest) = without_last_colons(tokens) {
        let (name, earlier) = without_last_generics(rest).split_last()?;
        start = Some(name);
        tokens = earlier;
    }
    start
}

fn without_last_colons(tokens: &[SyntaxToken]) -> Option<&[SyntaxToken]> {
    match tokens {
        [rest @ .., last] if last.kind() == T![::] => Some(rest),
        [rest @ .., one, other] if one.kind() == T![:] && other.kind() == T![:] => Some(rest),
        _ => None,
    }
}

/// The tokens without a `::<u32>` at their end.
fn without_last_generics(tokens: &[SyntaxToken]) -> &[SyntaxToken] {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate().rev() {
        match token.kind() {
            T![>] => depth += 1,
            T![<] => depth -= 1,
            _ => {}
        }
        if depth <= 0 {
            return if token.kind() == T![<] {
                without_last_colons(&tokens[..at]).unwrap_or(tokens)
            } else {
                tokens
            };
        }
    }
    tokens
}
