//! Values as Rust source: read from a kata's examples, and written for students and for the compiler.

use super::signature::{Form, Signature, Type};
use super::tree::EDITION;
use crate::text::joined;
use crate::wire::{Named, ToValue, Value};
use ra_ap_syntax::AstNode;
use ra_ap_syntax::ast::{self, Expr, HasArgList, LiteralKind};

/// The value that the text spells. `None` if it is any other expression.
pub fn parse(text: &str) -> Option<Value> {
    value_of(Expr::parse(text, EDITION).ok().ok()?)
}

/// The values in a text that has commas between them.
pub fn parse_list(text: &str) -> Option<Vec<Value>> {
    let Value::List(values) = parse(&format!("[{text}]"))? else { return None };
    Some(values)
}

fn values_of(exprs: impl Iterator<Item = Expr>) -> Option<Vec<Value>> {
    exprs.map(value_of).collect()
}

fn value_of(expr: Expr) -> Option<Value> {
    match expr {
        Expr::Literal(literal) => literal_value(&literal),
        Expr::PrefixExpr(prefix) if prefix.op_kind() == Some(ast::UnaryOp::Neg) => {
            negated(value_of(prefix.expr()?)?)
        }
        Expr::RefExpr(inner) => value_of(inner.expr()?),
        Expr::ParenExpr(inner) => value_of(inner.expr()?),
        Expr::ArrayExpr(array) if array.semicolon_token().is_none() => {
            values_of(array.exprs()).map(Value::List)
        }
        Expr::TupleExpr(tuple) => values_of(tuple.fields()).map(Value::Tuple),
        Expr::MacroExpr(call) => parse(call.to_string().strip_prefix("vec!")?),
        Expr::MethodCallExpr(call) if is_conversion(&call) => value_of(call.receiver()?),
        Expr::PathExpr(path) if path.to_string() == "None" => Some(Value::Option(None)),
        Expr::PathExpr(path) => Some(Value::named(&path.to_string(), Vec::new())),
        Expr::CallExpr(call) => {
            let args = values_of(call.arg_list()?.args())?;
            Some(constructed(&call.expr()?.to_string(), args))
        }
        Expr::RecordExpr(record) => record_value(&record),
        _ => None,
    }
}

fn literal_value(literal: &ast::Literal) -> Option<Value> {
    match literal.kind() {
        LiteralKind::Bool(flag) => Some(Value::Bool(flag)),
        LiteralKind::IntNumber(number) => Some(number.value().ok()?.to_value()),
        LiteralKind::FloatNumber(number) => Some(Value::Float(number.value_string().parse().ok()?)),
        LiteralKind::Char(c) => Some(Value::Char(c.value().ok()?)),
        LiteralKind::String(text) => Some(Value::Text(text.value().ok()?.into_owned())),
        _ => None,
    }
}

fn negated(value: Value) -> Option<Value> {
    match value {
        Value::Int(n) => Some(Value::Int(-n)),
        Value::Float(x) => Some(Value::Float(-x)),
        // Without its sign, the lowest number is too large to be an `Int`.
        lowest if lowest == i128::MIN.unsigned_abs().to_value() => Some(Value::Int(i128::MIN)),
        _ => None,
    }
}

/// Whether the call changes only the type, as in `"a".to_string()`.
fn is_conversion(call: &ast::MethodCallExpr) -> bool {
    call.name_ref().is_some_and(|name| matches!(name.to_string().as_str(), "to_string" | "to_owned" | "into"))
}

/// The value of `Name { field: value }`.
fn record_value(record: &ast::RecordExpr) -> Option<Value> {
    let mut fields = Vec::new();
    for field in record.record_expr_field_list()?.fields() {
        let name = field.name_ref()?.syntax().to_string();
        fields.push((name, value_of(field.expr()?)?));
    }
    Some(Value::Named(Box::new(Named { name: record.path()?.to_string(), fields })))
}

/// The value of `name(args)`.
fn constructed(name: &str, args: Vec<Value>) -> Value {
    match (name, &args[..]) {
        ("Some", [inner]) => Value::Option(Some(Box::new(inner.clone()))),
        ("String::from" | "Box::new", [inner]) => inner.clone(),
        ("HashMap::from" | "BTreeMap::from", [Value::List(items)]) => {
            Value::Map(Value::sorted(items.clone()))
        }
        ("HashSet::from" | "BTreeSet::from", [Value::List(items)]) => {
            Value::Set(Value::sorted(items.clone()))
        }
        _ => {
            let fields = args.into_iter().enumerate().map(|(index, value)| (index.to_string(), value));
            Value::Named(Box::new(Named { name: name.to_owned(), fields: fields.collect() }))
        }
    }
}

pub(crate) fn tuple(items: Vec<String>) -> String {
    format!("({}{})", items.join(", "), if items.len() == 1 { "," } else { "" })
}

/// A struct or a variant as source, with `write` for each field.
fn construction(named: &Named, write: impl Fn(&Value) -> String) -> String {
    let fields = named.fields.iter().map(|(field, value)| (field, write(value)));
    match named.fields.first() {
        None => named.name.clone(),
        Some((first, _)) if first == "0" => {
            format!("{}({})", named.name, joined(fields.map(|(_, value)| value), ", "))
        }
        Some(_) => {
            let fields = fields.map(|(field, value)| format!("{field}: {value}"));
            format!("{} {{ {} }}", named.name, joined(fields, ", "))
        }
    }
}

/// The value as `{:?}` would print it.
pub fn shown(value: &Value) -> String {
    let entry = |entry: &Value| match entry {
        Value::Tuple(pair) => joined(pair.iter().map(shown), ": "),
        other => shown(other),
    };
    match value {
        Value::Bool(flag) => flag.to_string(),
        Value::Int(n) => n.to_string(),
        Value::Float(x) => format!("{x:?}"),
        Value::Char(c) => format!("{c:?}"),
        Value::Text(text) => format!("{text:?}"),
        Value::Option(None) => "None".to_owned(),
        Value::Option(Some(inner)) => format!("Some({})", shown(inner)),
        Value::List(items) => format!("[{}]", joined(items.iter().map(shown), ", ")),
        Value::Tuple(items) => tuple(items.iter().map(shown).collect()),
        Value::Set(items) => format!("{{{}}}", joined(items.iter().map(shown), ", ")),
        Value::Map(entries) => format!("{{{}}}", joined(entries.iter().map(entry), ", ")),
        Value::Named(named) => construction(named, shown),
    }
}

/// An expression of the type. Where that is not known, as in a struct's field, lists and strings are owned.
pub fn expression(value: &Value, ty: Option<&Type>) -> String {
    let inner = |index: usize| ty.and_then(|ty| ty.inner.get(index));
    let list =
        |items: &[Value], ty: Option<&Type>| joined(items.iter().map(|item| expression(item, ty)), ", ");
    let named = |name: &str| ty.is_some_and(|ty| ty.is_named(name));
    match (value, ty.map(|ty| &ty.form)) {
        (Value::Text(_), Some(Form::Shared)) if inner(0).is_some_and(|to| to.is_named("str")) => shown(value),
        (_, Some(Form::Shared)) => format!("&{}", expression(value, inner(0))),
        (_, Some(Form::Mutable)) => format!("&mut {}", expression(value, inner(0))),
        (_, _) if named("Box") => format!("Box::new({})", expression(value, inner(0))),
        (Value::Int(n), _) if named("f64") || named("f32") => format!("{n}.0"),
        (Value::Text(text), _) => format!("String::from({text:?})"),
        (Value::Option(Some(some)), _) => format!("Some({})", expression(some, inner(0))),
        (Value::List(items), Some(Form::Brackets)) => format!("[{}]", list(items, inner(0))),
        (Value::List(items), _) => format!("vec![{}]", list(items, inner(0))),
        (Value::Tuple(items), _) => {
            tuple(items.iter().enumerate().map(|(index, item)| expression(item, inner(index))).collect())
        }
        (Value::Set(items), _) => format!("[{}].into()", list(items, inner(0))),
        (Value::Map(entries), _) => {
            let pair = ty.map(|ty| Type { form: Form::Tuple, ..ty.clone() });
            format!("[{}].into()", list(entries, pair.as_ref()))
        }
        (Value::Named(named), _) => {
            // In a `Result`, the error has the second type.
            let field_type = if named.name == "Err" { inner(1) } else { inner(0) };
            construction(named, |field| expression(field, field_type))
        }
        _ => shown(value),
    }
}

/// A call that a student could paste into a test.
pub fn call(function: &Signature, args: &[Value]) -> String {
    let mut args = args.iter();
    let mut written = Vec::new();
    for param in &function.params {
        if param.is_generator() {
            written.push("&mut rng".to_owned());
        } else if let Some(arg) = args.next() {
            written.push(expression(arg, Some(&param.ty)));
        }
    }
    format!("{}({})", function.name, joined(written, ", "))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax;

    #[test]
    fn a_call_is_written_in_its_parameters_types() {
        let source =
            "fn f(rng: &mut Pcg64, a: &[&str], b: Option<f64>, c: Vec<String>, d: &mut [i8], e: P) {}";
        let function = Signature::of(&syntax::function(&syntax::parse(source), "f").unwrap(), "f.rs");
        let args =
            parse_list(r#"["x"], Some(2), vec!["y"], &[-1], P { at: (1, 'c'), s: S::A(true) }"#).unwrap();
        assert_eq!(
            call(&function, &args),
            r#"f(&mut rng, &["x"], Some(2.0), vec![String::from("y")], &mut [-1], P { at: (1, 'c'), s: S::A(true) })"#
        );
    }

    #[test]
    fn what_is_no_literal_is_refused() {
        for text in ["1 + 1", "[0; 3]", "[1, 2", "a.len()", ""] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
