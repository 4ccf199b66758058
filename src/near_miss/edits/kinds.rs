//! Guesses what kind of value an expression has, and what fits in its place, from the syntax alone.
//!
//! The compiler has the last word. The guess only spares it the edits that can't be right, since each one takes time.

use super::names;
use crate::syntax;
use ra_ap_syntax::ast::{self, BinaryOp, Expr, HasArgList, LiteralKind};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, SyntaxToken, T};

/// How many variables a guess follows back.
const DEEPEST: usize = 6;
const INTEGERS: [&str; 12] =
    ["u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// With the name of its type, where that is known.
    Integer(Option<&'static str>),
    Float,
    Bool,
    List,
    Text,
    Letter,
    Optional,
    Generator,
    /// Any other type that is written out, and no value at all.
    Other,
    Unknown,
}

impl Kind {
    pub const INTEGER: Kind = Kind::Integer(None);

    pub fn may_be(self, other: Kind) -> bool {
        match (self, other) {
            // Code has one generator, and nothing else can take its place.
            (Kind::Generator, _) | (_, Kind::Generator) => self == other,
            (Kind::Unknown, _) | (_, Kind::Unknown) => true,
            (Kind::Integer(None), Kind::Integer(_)) | (Kind::Integer(_), Kind::Integer(None)) => true,
            _ => self == other,
        }
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Kind::Integer(_))
    }

    /// The one of two guesses at the same value that says more.
    fn or(self, other: Kind) -> Kind {
        if self == Kind::Unknown || (self == Kind::INTEGER && other.is_integer()) { other } else { self }
    }
}

/// The kind of a constant that the file declares.
pub(super) fn of_constant(name: &str, place: &SyntaxNode) -> Kind {
    names::item(name, place).map_or(Kind::Unknown, |constant| written_type(&constant))
}

pub(super) fn of_expression(expression: &Expr) -> Kind {
    guess(Some(expression.clone()), DEEPEST)
}

pub(super) fn of_variable(variable: &ast::IdentPat) -> Kind {
    guess_variable(variable, DEEPEST)
}

pub(super) fn of_result(function: &ast::Fn) -> Kind {
    match function.ret_type() {
        Some(returns) => of_type(returns.ty()),
        None => Kind::Other,
    }
}

fn guess(expression: Option<Expr>, depth: usize) -> Kind {
    let Some(expression) = expression else { return Kind::Unknown };
    match expression {
        Expr::Literal(literal) => match literal.kind() {
            LiteralKind::IntNumber(_) => Kind::INTEGER,
            LiteralKind::FloatNumber(_) => Kind::Float,
            LiteralKind::Bool(_) => Kind::Bool,
            LiteralKind::String(_) => Kind::Text,
            LiteralKind::Char(_) => Kind::Letter,
            _ => Kind::Unknown,
        },
        Expr::BinExpr(binary) => match binary.op_kind() {
            Some(BinaryOp::ArithOp(_)) => guess(binary.lhs(), depth).or(guess(binary.rhs(), depth)),
            _ => Kind::Bool,
        },
        Expr::ArrayExpr(_) => Kind::List,
        Expr::CastExpr(cast) => of_type(cast.ty()),
        Expr::ParenExpr(inner) => guess(inner.expr(), depth),
        Expr::PrefixExpr(prefix) => guess(prefix.expr(), depth),
        Expr::RefExpr(reference) => guess(reference.expr(), depth),
        Expr::MethodCallExpr(call) => guess_method(&call, depth),
        Expr::CallExpr(call) => guess_call(&call),
        Expr::PathExpr(path) if depth > 0 => match names::declaration(path.syntax()) {
            Some(variable) => guess_variable(&variable, depth - 1),
            None => of_constant(&last_name(path.syntax()), path.syntax()),
        },
        _ => Kind::Unknown,
    }
}

fn guess_method(call: &ast::MethodCallExpr, depth: usize) -> Kind {
    match call.name_ref().map(|name| name.to_string()).unwrap_or_default().as_str() {
        "len" | "count" => Kind::Integer(Some("usize")),
        "contains" | "is_empty" | "any" | "all" | "random_bool" => Kind::Bool,
        "to_vec" => Kind::List,
        "to_string" | "trim" => Kind::Text,
        "unwrap_or" => {
            let default = guess(call.arg_list().and_then(|list| list.args().next()), depth);
            default.or(inside_option(call.receiver()))
        }
        "clone" => guess(call.receiver(), depth),
        _ => Kind::Unknown,
    }
}

/// A call such as `Vec::new()`, or of a function in the same file.
fn guess_call(call: &ast::CallExpr) -> Kind {
    let Some(callee) = call.expr() else { return Kind::Unknown };
    let words = syntax::words(callee.syntax());
    let is_of_a_type = words[0].starts_with(char::is_uppercase);
    let declared = names::item(&last_name(callee.syntax()), call.syntax()).filter(|_| !is_of_a_type);
    match declared.and_then(ast::Fn::cast) {
        Some(function) => of_result(&function),
        None if words.last().is_some_and(|name| name == "new" || name == "Some") => of_type_name(&words[0]),
        None => Kind::Unknown,
    }
}

fn last_name(path: &SyntaxNode) -> String {
    syntax::words(path).pop().unwrap_or_default()
}

/// The `u32` of a variable that is declared as an `Option<u32>`.
fn inside_option(variable: Option<Expr>) -> Kind {
    let declaration = variable.and_then(|name| names::declaration(name.syntax())?.syntax().parent());
    let written = declaration.and_then(|it| it.children().find_map(ast::Type::cast));
    of_type(written.and_then(|it| it.syntax().descendants().skip(1).find_map(ast::Type::cast)))
}

fn guess_variable(variable: &ast::IdentPat, depth: usize) -> Kind {
    let Some(parent) = variable.syntax().parent() else { return Kind::Unknown };
    let value = parent.children().find_map(Expr::cast);
    match parent.kind() {
        SyntaxKind::PARAM | SyntaxKind::LET_STMT => written_type(&parent).or(guess(value, depth)),
        SyntaxKind::FOR_EXPR => match value {
            Some(Expr::RangeExpr(range)) => {
                let bounds = range.syntax().children().map(|bound| guess(Expr::cast(bound), depth));
                bounds.fold(Kind::Unknown, Kind::or)
            }
            _ => Kind::Unknown,
        },
        _ => Kind::Unknown,
    }
}

fn written_type(declaration: &SyntaxNode) -> Kind {
    of_type(declaration.children().find_map(ast::Type::cast))
}

fn of_type(written: Option<ast::Type>) -> Kind {
    match written {
        Some(ast::Type::RefType(reference)) => of_type(reference.ty()),
        Some(ast::Type::SliceType(_) | ast::Type::ArrayType(_)) => Kind::List,
        Some(ast::Type::PathType(path)) => of_type_name(&syntax::words(path.syntax())[0]),
        Some(ast::Type::TupleType(_)) => Kind::Other,
        _ => Kind::Unknown,
    }
}

fn of_type_name(name: &str) -> Kind {
    if let Some(integer) = INTEGERS.into_iter().find(|integer| *integer == name) {
        return Kind::Integer(Some(integer));
    }
    match name {
        "f32" | "f64" => Kind::Float,
        "char" => Kind::Letter,
        "bool" => Kind::Bool,
        "Vec" => Kind::List,
        "String" | "str" => Kind::Text,
        "Option" | "Some" => Kind::Optional,
        "Pcg64" => Kind::Generator,
        _ => Kind::Other,
    }
}

const OPEN_METHODS: [&str; 6] = ["parse", "random", "collect", "into", "sum", "product"];

/// False for the `=` of an assignment to what is no number, since no other operator fits there.
pub(super) fn fits_its_operands(token: &SyntaxToken) -> bool {
    let Some(binary) = token.parent().and_then(ast::BinExpr::cast) else { return true };
    let is_number = |side: Expr| {
        let kind = of_expression(&side);
        (kind.may_be(Kind::INTEGER) || kind == Kind::Float) && !has_open_type(side.syntax())
    };
    token.kind() != T![=] || binary.lhs().into_iter().chain(binary.rhs()).all(is_number)
}

/// Whether the value takes its type from where it goes, as that of `parse()` does. No operator can then be put between.
pub(super) fn has_open_type(expression: &SyntaxNode) -> bool {
    let words = syntax::words(expression);
    words.windows(2).any(|pair| OPEN_METHODS.contains(&pair[0].as_str()) && pair[1] == "(")
}

/// Whether the expression stands where a number that is one off is a usual error.
pub(super) fn takes_a_number(expression: &Expr) -> bool {
    let node = expression.syntax();
    let Some(parent) = node.parent() else { return false };
    let is_last = parent.last_child().as_ref() == Some(node);
    let is_sure = of_expression(expression).is_integer();
    match parent.kind() {
        SyntaxKind::RANGE_EXPR => true,
        SyntaxKind::INDEX_EXPR => is_last,
        SyntaxKind::BIN_EXPR => {
            let operator = ast::BinExpr::cast(parent).and_then(|binary| binary.op_token());
            let sign = operator.as_ref().map_or("", SyntaxToken::text);
            ["*", "/", "%"].contains(&sign) || (is_last && !["+", "-", "&&", "||"].contains(&sign))
        }
        SyntaxKind::ARG_LIST
        | SyntaxKind::TUPLE_EXPR
        | SyntaxKind::ARRAY_EXPR
        | SyntaxKind::RECORD_EXPR_FIELD => {
            is_sure || matches!(expression, Expr::PathExpr(_) | Expr::BinExpr(_) | Expr::FieldExpr(_))
        }
        SyntaxKind::LET_STMT => parent.children().any(|pattern| pattern.kind() == SyntaxKind::IDENT_PAT),
        _ => is_answer(node) && returns(node).may_be(Kind::INTEGER),
    }
}

/// Whether the expression is returned, or is the value of a block, a closure or an arm.
pub(super) fn is_answer(node: &SyntaxNode) -> bool {
    use SyntaxKind::{CLOSURE_EXPR, MATCH_ARM, RETURN_EXPR, STMT_LIST};
    node.parent()
        .is_some_and(|parent| matches!(parent.kind(), RETURN_EXPR | STMT_LIST | CLOSURE_EXPR | MATCH_ARM))
}

pub(super) fn is_stored(node: &SyntaxNode) -> bool {
    node.parent().is_some_and(|parent| matches!(parent.kind(), SyntaxKind::LET_STMT | SyntaxKind::ARG_LIST))
}

/// What an answer at this place must be, if it is the function's own.
pub(super) fn returns(node: &SyntaxNode) -> Kind {
    use SyntaxKind::{ARG_LIST, BIN_EXPR, CLOSURE_EXPR, FN, LET_STMT};
    let mut outer = node.ancestors().skip(1);
    let owner =
        outer.find(|outer| matches!(outer.kind(), FN | CLOSURE_EXPR | LET_STMT | BIN_EXPR | ARG_LIST));
    match owner.and_then(ast::Fn::cast) {
        Some(function) => of_result(&function),
        None => Kind::Unknown,
    }
}
