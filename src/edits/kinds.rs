//! Guesses what kind of value an expression has, from its syntax alone.
//!
//! The compiler has the last word. The guess only spares it the edits that can't be right, since each one takes time.

use super::names;
use crate::syntax;
use ra_ap_syntax::ast::{self, BinaryOp, Expr, HasArgList, LiteralKind};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode};

/// How many variables a guess follows back.
const DEEPEST: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Integer,
    Float,
    Bool,
    List,
    Text,
    Optional,
    Generator,
    Nothing,
    Unknown,
}

impl Kind {
    pub fn may_be(self, other: Kind) -> bool {
        // Code has one generator, and nothing else can take its place.
        if self == Kind::Generator || other == Kind::Generator {
            return self == other;
        }
        self == other || self == Kind::Unknown || other == Kind::Unknown
    }

    fn or(self, other: Kind) -> Kind {
        if self == Kind::Unknown { other } else { self }
    }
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
        None => Kind::Nothing,
    }
}

fn guess(expression: Option<Expr>, depth: usize) -> Kind {
    let Some(expression) = expression else { return Kind::Unknown };
    match expression {
        Expr::Literal(literal) => match literal.kind() {
            LiteralKind::IntNumber(_) => Kind::Integer,
            LiteralKind::FloatNumber(_) => Kind::Float,
            LiteralKind::Bool(_) => Kind::Bool,
            LiteralKind::String(_) => Kind::Text,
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
            None => Kind::Unknown,
        },
        _ => Kind::Unknown,
    }
}

fn guess_method(call: &ast::MethodCallExpr, depth: usize) -> Kind {
    match call.name_ref().map(|name| name.to_string()).unwrap_or_default().as_str() {
        "len" | "count" => Kind::Integer,
        "contains" | "is_empty" | "any" | "all" | "random_bool" => Kind::Bool,
        "to_vec" => Kind::List,
        "to_string" | "trim" => Kind::Text,
        "unwrap_or" => guess(call.arg_list().and_then(|list| list.args().next()), depth),
        "clone" => guess(call.receiver(), depth),
        _ => Kind::Unknown,
    }
}

/// A call such as `Vec::new()`, or of a function in the same file.
fn guess_call(call: &ast::CallExpr) -> Kind {
    let Some(callee) = call.expr() else { return Kind::Unknown };
    let words = syntax::words(callee.syntax());
    let root = call.syntax().ancestors().last();
    match root.and_then(|root| syntax::function(&root, &words.concat())) {
        Some(function) => of_result(&function),
        None if words.last().is_some_and(|name| name == "new" || name == "Some") => of_type_name(&words[0]),
        None => Kind::Unknown,
    }
}

fn guess_variable(variable: &ast::IdentPat, depth: usize) -> Kind {
    let Some(parent) = variable.syntax().parent() else { return Kind::Unknown };
    let value = parent.children().find_map(Expr::cast);
    match parent.kind() {
        SyntaxKind::PARAM | SyntaxKind::LET_STMT => written_type(&parent).or(guess(value, depth)),
        SyntaxKind::FOR_EXPR => match value {
            Some(Expr::RangeExpr(range)) => guess(range.syntax().children().find_map(Expr::cast), depth),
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
        _ => Kind::Unknown,
    }
}

fn of_type_name(name: &str) -> Kind {
    match name {
        "u8" | "u16" | "u32" | "u64" | "u128" | "usize" => Kind::Integer,
        "i8" | "i16" | "i32" | "i64" | "i128" | "isize" => Kind::Integer,
        "f32" | "f64" => Kind::Float,
        "bool" => Kind::Bool,
        "Vec" => Kind::List,
        "String" | "str" => Kind::Text,
        "Option" | "Some" => Kind::Optional,
        "Pcg64" => Kind::Generator,
        _ => Kind::Unknown,
    }
}
