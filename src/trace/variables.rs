//! Which variables a pattern declares, and which ones a line of code uses.

use crate::syntax;
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, SyntaxToken, ast};

/// A local variable or a parameter.
#[derive(Clone)]
pub(super) struct Local {
    pub name: String,
    /// It is declared with `mut` or `&mut`.
    pub is_mutable: bool,
    /// It holds a closure, which has no value to show.
    pub is_closure: bool,
}

/// The function's name as it was written, without the prefix that the glue may have given it.
pub(super) fn function_name(function: &SyntaxNode) -> String {
    syntax::name_of(function).unwrap_or_default().trim_start_matches("__own_").to_owned()
}

/// The variables that a pattern or a list of parameters declares.
pub(super) fn declared(node: &SyntaxNode) -> Vec<Local> {
    let mut locals: Vec<Local> = Vec::new();
    for inner in node.descendants() {
        let name = match inner.kind() {
            SyntaxKind::SELF_PARAM => "self".to_owned(),
            SyntaxKind::IDENT_PAT => syntax::name_of(&inner).unwrap_or_default(),
            _ => continue,
        };
        // `None` and constants look like variables to the parser.
        if name.starts_with(char::is_uppercase) || locals.iter().any(|known| known.name == name) {
            continue;
        }
        let parameter = inner.parent().filter(|parent| parent.kind() == SyntaxKind::PARAM);
        let is_closure = parameter.clone().and_then(ast::Param::cast).is_some_and(|it| takes_closure(&it));
        let is_mutable = syntax::words(&parameter.unwrap_or(inner)).iter().any(|word| word == "mut");
        locals.push(Local { name, is_mutable, is_closure });
    }
    locals
}

/// Whether the parameter's type is a closure's: by itself, or by the bounds of its function.
fn takes_closure(parameter: &ast::Param) -> bool {
    let is_closure = |node: &SyntaxNode| {
        syntax::words(node).iter().any(|it| ["Fn", "FnMut", "FnOnce"].contains(&it.as_str()))
    };
    let (Some(ty), Some(function)) = (parameter.ty(), parameter.syntax().ancestors().nth(2)) else {
        return false;
    };
    let name = syntax::words(ty.syntax()).pop();
    let mut bounds = function
        .descendants()
        .filter(|it| matches!(it.kind(), SyntaxKind::TYPE_PARAM | SyntaxKind::WHERE_PRED));
    is_closure(ty.syntax())
        || bounds.any(|bound| syntax::words(&bound).first() == name.as_ref() && is_closure(&bound))
}

/// The variables that the `let`s in the condition of an `if` or a `while` declare.
pub(super) fn declared_by_condition(condition: &SyntaxNode) -> Vec<Local> {
    if let Some(binding) = ast::LetExpr::cast(condition.clone()) {
        return binding.pat().map(|pattern| declared(pattern.syntax())).unwrap_or_default();
    }
    if condition.kind() != SyntaxKind::BIN_EXPR {
        return Vec::new();
    }
    condition.children().flat_map(|side| declared_by_condition(&side)).collect()
}

/// The variables of `scope` that the node names anywhere.
pub(super) fn used_anywhere(node: &SyntaxNode, scope: &[Local]) -> Vec<Local> {
    in_scope(syntax::tokens(node), scope)
}

/// The same, but for the node's blocks, branches and arms, which have rows of their own.
pub(super) fn used_directly(node: &SyntaxNode, scope: &[Local]) -> Vec<Local> {
    let has_own_rows = |inner: SyntaxNode| {
        let is_else_if = inner.kind() == SyntaxKind::IF_EXPR
            && inner.parent().is_some_and(|it| it.kind() == SyntaxKind::IF_EXPR);
        is_else_if || matches!(inner.kind(), SyntaxKind::STMT_LIST | SyntaxKind::MATCH_ARM_LIST)
    };
    let is_direct =
        |token: &SyntaxToken| !token.parent_ancestors().take_while(|it| it != node).any(has_own_rows);
    in_scope(syntax::tokens(node).filter(is_direct), scope)
}

fn in_scope(tokens: impl Iterator<Item = SyntaxToken>, scope: &[Local]) -> Vec<Local> {
    let mut used: Vec<Local> = Vec::new();
    for name in tokens.flat_map(|token| names_in(&token)) {
        let variable = name.split('.').next().unwrap_or_default();
        let Some(local) = scope.iter().rfind(|local| local.name == variable) else { continue };
        if !local.is_closure && !used.iter().any(|known| known.name == name) {
            used.push(Local { name, ..local.clone() });
        }
    }
    used
}

/// The names that a token may use as variables: itself, or the `{name}`s of a format string.
///
/// A field is named with its variable, as in `self.total`. It is shorter than the whole, and more likely to have `Debug`.
fn names_in(token: &SyntaxToken) -> Vec<String> {
    let Some(parent) = token.parent() else { return Vec::new() };
    let is_in_macro = parent.kind() == SyntaxKind::TOKEN_TREE;
    if is_in_macro && token.kind() == SyntaxKind::STRING {
        let placeholders = token.text().split('{').skip(1);
        return placeholders.filter_map(|rest| rest.split(['}', ':']).next()).map(str::to_owned).collect();
    }
    if is_in_macro {
        return vec![token.text().to_owned()];
    }
    // The token is in a name, which is in a segment, which is in a path.
    let Some(path) = parent.ancestors().nth(3).filter(|outer| outer.kind() == SyntaxKind::PATH_EXPR) else {
        return Vec::new();
    };
    let fields = path.ancestors().skip(1).take_while(|outer| outer.kind() == SyntaxKind::FIELD_EXPR);
    vec![syntax::words(&fields.last().unwrap_or(path)).concat()]
}
