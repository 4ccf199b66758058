//! Generated calls and their answers as Rust, which can be pasted into a test.

use super::caller::{Answer, Tolerance};
use super::generate::{Calls, Step, parts_of};
use super::surface::{Entry, Form, Function};
use super::types::{ListKind, Ty};
use crate::sandbox::Stop;
use crate::syntax::literal;
use crate::text::{joined, shortened};
use crate::wire::{Halt, Value};

const LONGEST_ANSWER: usize = 1000;

/// Some calls as statements, and the expression whose value is their answer.
pub(super) struct Written {
    statements: Vec<String>,
    last: String,
    /// The type of that expression.
    ty: Ty,
    tolerance: Tolerance,
}

impl Written {
    pub fn of(entry: &Entry, calls: &Calls) -> Written {
        let function = |step: &Step| &entry.functions[step.function];
        let mut written = Written {
            statements: Vec::new(),
            last: String::new(),
            ty: Ty::UNIT,
            tolerance: Tolerance::of(entry),
        };
        let mut prefix = String::new();
        if let (Some(ty), Some(value)) = (&entry.receiver, &calls.receiver) {
            let is_changed =
                calls.steps.iter().any(|it| matches!(function(it).form, Form::Changes | Form::Replaces));
            let binding = if is_changed { "let mut it" } else { "let it" };
            written.statements.push(format!("{binding} = {};", expression(value, ty)));
            prefix = "it.".to_owned();
        }
        for (number, step) in calls.steps.iter().enumerate() {
            let function = function(step);
            if number + 1 == calls.steps.len() {
                written.end_with(function, &prefix, &step.args);
                break;
            }
            let args =
                Vec::from_iter(step.args.iter().zip(&function.params).map(|(it, ty)| expression(it, ty)));
            let call = function.call(&prefix, &args);
            written.statements.push(match function.returns {
                _ if function.form == Form::Replaces => format!("it = {call};"),
                Ty::Result(..) => format!("let _ = {call};"),
                _ => format!("{call};"),
            });
        }
        written
    }

    /// Each `&mut` argument gets a variable, since it is part of the answer.
    fn end_with(&mut self, function: &Function, prefix: &str, values: &[Value]) {
        let mut args = Vec::new();
        let (mut names, mut types) = (vec!["result".to_owned()], vec![function.returns.clone()]);
        for (value, ty) in values.iter().zip(&function.params) {
            let Ty::Mutable(inner) = ty else {
                args.push(expression(value, ty));
                continue;
            };
            let name =
                if names.len() == 1 { "changed".to_owned() } else { format!("changed_{}", names.len()) };
            let owned = match &**inner {
                Ty::List(ListKind::Slice, item) => Ty::List(ListKind::Vec, item.clone()),
                other => other.clone(),
            };
            self.statements.push(format!("let mut {name} = {};", expression(value, &owned)));
            args.push(format!("&mut {name}"));
            names.push(name);
            types.push(owned);
        }
        (self.last, self.ty) = (function.call(prefix, &args), function.returns.clone());
        if names.len() > 1 {
            self.statements.push(format!("let result = {};", self.last));
            (self.last, self.ty) = (literal::tuple(names), Ty::Tuple(types));
        }
    }

    /// On one line.
    pub fn calls(&self) -> String {
        joined(self.statements.iter().chain([&self.last]), " ")
    }

    /// The lines of a test that passes if the calls give this answer.
    pub fn test(&self, expected: &Value) -> Vec<String> {
        let last = &self.last;
        let has_float = self.ty.find(&|ty| matches!(ty, Ty::Float(_))).is_some();
        let assertion = match (expected, &self.ty) {
            (Value::Bool(true), Ty::Bool) => format!("assert!({last});"),
            (Value::Bool(false), Ty::Bool) => format!("assert!(!{last});"),
            (Value::Text(text), _) => format!("assert_eq!({last}, {text:?});"),
            (_, ty) if ty.is_unit() => format!("{last};"),
            (_, ty) if ty.is_standard() && !has_float => {
                format!("assert_eq!({last}, {});", expression(expected, ty))
            }
            (_, ty) => {
                format!(
                    "assert!({});",
                    matching(&format!("&{last}"), |guards| pattern(expected, ty, self.tolerance, guards))
                )
            }
        };
        [self.statements.clone(), vec![assertion]].concat()
    }

    pub fn answer(&self, answer: &Answer) -> String {
        let text = match answer {
            Answer::Value(value) => literal::shown(&without_unknown(value, &self.ty)),
            Answer::Stopped(Stop::Halted(Halt::Panicked { message, .. })) => format!("panics: {message}"),
            Answer::Stopped(Stop::Memory) => "uses too much memory".to_owned(),
            Answer::Stopped(stop) if stop.is_slow() => "does not end in time".to_owned(),
            Answer::Stopped(_) | Answer::NotCalled => "ends the program".to_owned(),
        };
        shortened(&text, LONGEST_ANSWER)
    }
}

/// The value with `..` for what was not compared.
fn without_unknown(value: &Value, ty: &Ty) -> Value {
    match (value, ty.without_references()) {
        (_, ty) if !ty.can_be_compared() => Value::named("..", Vec::new()),
        (Value::Option(Some(inner)), Ty::Option(ty)) => {
            Value::Option(Some(Box::new(without_unknown(inner, ty))))
        }
        (Value::Named(named), Ty::Result(ok, error)) => {
            let ty = if named.name == "Ok" { ok } else { error };
            Value::named(
                &named.name,
                parts_of(value).iter().map(|it| ("0", without_unknown(it, ty))).collect(),
            )
        }
        (Value::Tuple(items), Ty::Tuple(types)) => {
            Value::Tuple(items.iter().zip(types).map(|(it, ty)| without_unknown(it, ty)).collect())
        }
        _ => value.clone(),
    }
}

fn expression(value: &Value, ty: &Ty) -> String {
    let parts = parts_of(value);
    let list = |item: &Ty| joined(parts.iter().map(|it| expression(it, item)), ", ");
    let typed =
        |item: &Ty| if item.is_standard() { format!("Vec::<{item}>::new()") } else { "vec![]".to_owned() };
    match (value, ty) {
        (_, Ty::Shared(inner)) if matches!(**inner, Ty::Str) => literal::shown(value),
        (_, Ty::Shared(inner)) => format!("&{}", expression(value, inner)),
        (_, Ty::Mutable(inner)) => format!("&mut {}", expression(value, inner)),
        (Value::Text(text), _) => format!("String::from({text:?})"),
        (_, Ty::List(ListKind::Vec, item)) if parts.is_empty() => typed(item),
        (_, Ty::List(ListKind::Vec, item)) => format!("vec![{}]", list(item)),
        (_, Ty::List(ListKind::Iterator, item)) => {
            format!("{}.into_iter()", expression(value, &Ty::List(ListKind::Vec, item.clone())))
        }
        (_, Ty::List(ListKind::Set(name), item) | Ty::Map(name, item)) => {
            format!("std::collections::{name}::from([{}])", list(item))
        }
        (_, Ty::List(_, item)) => format!("[{}]", list(item)),
        (_, Ty::Tuple(types)) => {
            literal::tuple(parts.iter().zip(types).map(|(it, ty)| expression(it, ty)).collect())
        }
        (Value::Option(Some(inner)), Ty::Option(ty)) => format!("Some({})", expression(inner, ty)),
        (Value::Named(named), Ty::Result(ok, error)) => {
            format!("{}({})", named.name, list(if named.name == "Ok" { ok } else { error }))
        }
        (Value::Named(named), Ty::Own(own)) => {
            let Some(maker) = own.makers.iter().find(|it| it.path == named.name) else {
                return literal::shown(value);
            };
            maker.call("", parts.iter().zip(&maker.fields).map(|(it, (_, ty))| expression(it, ty)).collect())
        }
        _ => literal::shown(value),
    }
}

/// A `matches!` needs neither `PartialEq` nor `Debug`, which a student's type may lack.
fn matching(borrowed: &str, pattern: impl FnOnce(&mut Vec<String>) -> String) -> String {
    let mut guards = Vec::new();
    let pattern = pattern(&mut guards);
    if guards.is_empty() {
        return format!("matches!({borrowed}, {pattern})");
    }
    format!("matches!({borrowed}, {pattern} if {})", guards.join(" && "))
}

/// What no pattern can say gets a variable, and a condition on it in `guards`.
fn pattern(value: &Value, ty: &Ty, tolerance: Tolerance, guards: &mut Vec<String>) -> String {
    let parts = parts_of(value);
    let name = format!("v{}", guards.len());
    let guard = match (value, ty.without_references()) {
        (_, ty) if !ty.can_be_compared() => return "_".to_owned(),
        (Value::Float(number), _) if number.is_finite() => {
            format!("({name} - {number:?}).abs() <= {:.1e}", 1.1 * tolerance.around(*number))
        }
        (Value::Text(text), _) => format!("{name}[..] == *{text:?}"),
        (_, ty @ (Ty::Map(..) | Ty::List(ListKind::Set(_), _))) => {
            format!("*{name} == {}", expression(value, ty))
        }
        (_, Ty::List(_, item)) => matching(&format!("&{name}[..]"), |guards| {
            format!("[{}]", joined(parts.iter().map(|it| pattern(it, item, tolerance, guards)), ", "))
        }),
        (_, Ty::Tuple(types)) => {
            return literal::tuple(
                parts.iter().zip(types).map(|(it, ty)| pattern(it, ty, tolerance, guards)).collect(),
            );
        }
        (Value::Option(Some(inner)), Ty::Option(ty)) => {
            return format!("Some({})", pattern(inner, ty, tolerance, guards));
        }
        (Value::Named(named), Ty::Result(ok, error)) => {
            let ty = if named.name == "Ok" { ok } else { error };
            return format!(
                "{}({})",
                named.name,
                joined(parts.iter().map(|it| pattern(it, ty, tolerance, guards)), ", ")
            );
        }
        (Value::Named(named), Ty::Own(own)) => {
            let Some(maker) = own.makers.iter().find(|it| it.path == named.name) else {
                return "_".to_owned();
            };
            return maker.call(
                "",
                parts
                    .iter()
                    .zip(&maker.fields)
                    .map(|(it, (_, ty))| pattern(it, ty, tolerance, guards))
                    .collect(),
            );
        }
        _ => return literal::shown(value),
    };
    guards.push(guard);
    name
}
