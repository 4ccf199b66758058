//! What a name in a function stands for, and the other names that could stand in its place.

use super::kinds::{self, Kind};
use crate::syntax;
use ra_ap_syntax::{AstNode, Direction, SyntaxKind, SyntaxNode, SyntaxToken, T, ast};

/// Methods that are each other's opposite, or easily taken for each other.
const PAIRS: [(&str, &str); 10] = [
    ("min", "max"),
    ("any", "all"),
    ("first", "last"),
    ("is_some", "is_none"),
    ("is_ok", "is_err"),
    ("floor", "ceil"),
    ("sum", "product"),
    ("starts_with", "ends_with"),
    ("to_lowercase", "to_uppercase"),
    ("is_lowercase", "is_uppercase"),
];

/// What can be tried in place of a name in `function`.
pub(super) fn others(token: &SyntaxToken, function: &SyntaxNode) -> Vec<String> {
    let Some(name) = token.parent().filter(|parent| parent.kind() == SyntaxKind::NAME_REF) else {
        return Vec::new();
    };
    let mut found = match name.parent().map(|parent| parent.kind()) {
        Some(SyntaxKind::FIELD_EXPR) => fields(function),
        Some(SyntaxKind::METHOD_CALL_EXPR) => opposite(token.text()),
        Some(SyntaxKind::PATH_SEGMENT) if is_last_name_of_value(&name) => values(token, &name, function),
        _ => Vec::new(),
    };
    found.retain(|other| other != token.text());
    found.sort();
    found.dedup();
    found
}

fn is_last_name_of_value(name: &SyntaxNode) -> bool {
    let whole_path = name.ancestors().nth(3).map(|outer| outer.kind());
    matches!(whole_path, Some(SyntaxKind::PATH_EXPR | SyntaxKind::PATH_PAT))
}

/// The values of the same sort: variables for a variable, constants for a constant, and variants of the same enum.
fn values(token: &SyntaxToken, name: &SyntaxNode, function: &SyntaxNode) -> Vec<String> {
    if declaration(name).is_some() {
        return variables_like(token.text(), name);
    }
    if is_constant(token.text()) {
        return constants_like(token.text(), function);
    }
    let Some(file) = function.ancestors().last().filter(|_| is_variant(token)) else { return Vec::new() };
    let variants =
        syntax::tokens(&file).filter(|other| is_variant(other) && qualifier(other) == qualifier(token));
    variants.map(|other| other.text().to_owned()).collect()
}

/// The constants of the same type that are declared in one paragraph with this one.
/// If it stands alone, those that the function uses.
fn constants_like(name: &str, function: &SyntaxNode) -> Vec<String> {
    let mut others = item(name, function).map(|own| paragraph_of(&own)).unwrap_or_default();
    if others.len() < 2 {
        others = syntax::words(function);
    }
    let kind = kinds::of_constant(name, function);
    others.retain(|other| is_constant(other) && kinds::of_constant(other, function).may_be(kind));
    others
}

/// The names of the items that stand with this one, with no blank line between them.
fn paragraph_of(item: &SyntaxNode) -> Vec<String> {
    let starts_paragraph = |node: &SyntaxNode| {
        node.prev_sibling_or_token().is_none_or(|space| space.to_string().matches('\n').count() > 1)
    };
    let Some(first) = item.siblings(Direction::Prev).find(starts_paragraph) else { return Vec::new() };
    let members =
        first.siblings(Direction::Next).take_while(|node| *node == first || !starts_paragraph(node));
    members.filter_map(|member| syntax::name_of(&member)).collect()
}

fn is_variant(token: &SyntaxToken) -> bool {
    token.text().starts_with(char::is_uppercase) && qualifier(token).is_some()
}

fn is_constant(name: &str) -> bool {
    name.len() > 1 && name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase)
}

/// The `Shape` of `Shape::Circle`.
fn qualifier(token: &SyntaxToken) -> Option<String> {
    let colons = token.prev_token().filter(|before| before.kind() == T![::])?;
    Some(colons.prev_token()?.text().to_owned())
}

fn fields(function: &SyntaxNode) -> Vec<String> {
    let uses = function.descendants().filter_map(ast::FieldExpr::cast);
    let mut names: Vec<String> = uses.filter_map(|field| Some(field.name_ref()?.to_string())).collect();
    if names.iter().any(|name| name == "0" || name == "1") {
        names.extend(["0".to_owned(), "1".to_owned()]);
    }
    let declared = function.ancestors().last().into_iter().flat_map(|file| file.descendants());
    for list in declared.filter(|node| node.kind() == SyntaxKind::RECORD_FIELD_LIST) {
        let siblings: Vec<String> = list.children().filter_map(|field| syntax::name_of(&field)).collect();
        if siblings.iter().any(|sibling| names.contains(sibling)) {
            names.extend(siblings);
        }
    }
    names
}

fn opposite(method: &str) -> Vec<String> {
    let both_ways = PAIRS.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]);
    both_ways.filter(|(one, _)| *one == method).map(|(_, other)| other.to_owned()).collect()
}

/// The other variables at this place that may have the same type as the named one.
pub(super) fn variables_like(name: &str, place: &SyntaxNode) -> Vec<String> {
    let visible = visible_variables(place);
    let Some(own) = visible.iter().find(|variable| name_of(variable) == name) else { return Vec::new() };
    let kind: Kind = kinds::of_variable(own);
    let needs_mut = is_assigned(place);
    let fits = |other: &&ast::IdentPat| {
        let is_changeable = other.mut_token().is_some() || own.mut_token().is_none();
        *other != own && kinds::of_variable(other).may_be(kind) && (is_changeable || !needs_mut)
    };
    visible.iter().filter(fits).map(name_of).collect()
}

/// Whether the name is the whole left side of an assignment.
fn is_assigned(name: &SyntaxNode) -> bool {
    let Some(path) = name.ancestors().find(|outer| outer.kind() == SyntaxKind::PATH_EXPR) else {
        return false;
    };
    let Some(binary) = path.parent().and_then(ast::BinExpr::cast) else { return false };
    let is_left = binary.lhs().is_some_and(|left| *left.syntax() == path);
    is_left && matches!(binary.op_kind(), Some(ast::BinaryOp::Assignment { .. }))
}

/// The top-level item of this name, in the file that has the place.
pub(super) fn item(name: &str, place: &SyntaxNode) -> Option<SyntaxNode> {
    place.ancestors().last()?.children().find(|item| syntax::name_of(item).as_deref() == Some(name))
}

/// Where the variable that this node names is declared.
pub(super) fn declaration(name: &SyntaxNode) -> Option<ast::IdentPat> {
    let text = name.to_string();
    visible_variables(name).into_iter().find(|variable| name_of(variable) == text)
}

pub(super) fn name_of(variable: &ast::IdentPat) -> String {
    syntax::name_of(variable.syntax()).unwrap_or_default()
}

/// The variables that code at this place can name, the nearest first, and without those that are shadowed.
pub(super) fn visible_variables(place: &SyntaxNode) -> Vec<ast::IdentPat> {
    let mut visible: Vec<ast::IdentPat> = Vec::new();
    for inner in place.ancestors().take_while(|inner| inner.kind() != SyntaxKind::FN) {
        let earlier = std::iter::successors(inner.prev_sibling(), SyntaxNode::prev_sibling);
        for variable in earlier.flat_map(|node| declared_for(&node, &inner)) {
            let name = name_of(&variable);
            let is_new = visible.iter().all(|known| name_of(known) != name);
            if is_new && name.starts_with(char::is_lowercase) {
                visible.push(variable);
            }
        }
    }
    visible
}

/// The variables that a node declares for a later node with the same parent.
fn declared_for(node: &SyntaxNode, later: &SyntaxNode) -> Vec<ast::IdentPat> {
    let parent = node.parent().map(|parent| parent.kind());
    let is_block = later.kind() == SyntaxKind::BLOCK_EXPR;
    let pattern = match node.kind() {
        SyntaxKind::PARAM_LIST => Some(node.clone()),
        SyntaxKind::LET_STMT | SyntaxKind::LET_EXPR => {
            node.children().find(|it| ast::Pat::can_cast(it.kind()))
        }
        _ if parent == Some(SyntaxKind::MATCH_ARM) || (parent == Some(SyntaxKind::FOR_EXPR) && is_block) => {
            ast::Pat::can_cast(node.kind()).then(|| node.clone())
        }
        _ => None,
    };
    pattern.iter().flat_map(SyntaxNode::descendants).filter_map(ast::IdentPat::cast).collect()
}
