//! Writes the driver that makes generated calls in a package, and builds it against someone's library.
//!
//! Each function has a line of its own. One that the compiler refuses is tried with inferred types, and then left out.

use super::surface::{Entry, Form, Function};
use super::types::{ListKind, Maker, MakerKind, Ty};
use crate::build::package::compile_driver;
use crate::build::{Built, Inputs};
use crate::compiler::Outcome;
use crate::error::Result;
use crate::sandbox::ProbeBinary;
use crate::syntax::{self, literal};
use crate::text::joined;
use crate::wire::record;
use std::collections::BTreeSet;

const START: &str = include_str!("../../templates/calls.rs");
pub(super) const NOT_CALLED: &str = "__kata_not_called";
/// So many items are taken from an iterator, which may have no end.
const MOST_ITEMS: usize = 50;
const MOST_ROUNDS: usize = 8;

/// The code for one entry. Each line has its forms, in the order in which they are tried.
#[derive(Clone)]
pub(super) struct EntryCode {
    /// The first makes the receiver, and each other calls one function.
    lines: Vec<Vec<String>>,
}
record!(EntryCode { lines });

/// How a value is made from the one that the grader sends.
#[derive(Clone, Copy)]
struct Making<'a> {
    library: &'a str,
    names_types: bool,
}

impl EntryCode {
    pub fn of(entry: &Entry, library: &str) -> EntryCode {
        let forms = |line: &dyn Fn(Making) -> String| {
            [true, false].map(|names_types| line(Making { library, names_types })).to_vec()
        };
        let mut lines = vec![forms(&|making| match &entry.receiver {
            Some(ty) => format!("let mut it = {};", making.value(ty, "call.take()")),
            None => "call.take::<Value>();".to_owned(),
        })];
        for (number, function) in entry.functions.iter().enumerate() {
            lines.push(forms(&|making| format!("{number} => {{ {} }}", making.step(function))));
        }
        EntryCode { lines }
    }
}

/// The probe has one function for each entry. `None` if nothing could be built.
pub(super) fn build(inputs: Inputs, built: &Built, entries: &[&EntryCode]) -> Result<Option<ProbeBinary>> {
    let mut entries: Vec<EntryCode> = entries.iter().map(|it| (*it).clone()).collect();
    for _ in 0..MOST_ROUNDS {
        let library = inputs.kata.package().map_or("", |package| &package.crate_name);
        let (source, owners) = source(&entries, library);
        let (outcome, program) = compile_driver(inputs, built, &source)?;
        let errors = match outcome {
            Outcome::Built(_) => return Ok(Some(program)),
            Outcome::Rejected(errors) => errors,
            Outcome::Broke { .. } => break,
        };
        let lines: BTreeSet<usize> =
            errors.iter().map(|it| syntax::line_of(&source, it.blamed.range.start)).collect();
        for (_, entry, line) in owners.into_iter().filter(|(number, ..)| lines.contains(number)) {
            entries[entry].lines[line].remove(0);
        }
    }
    Ok(None)
}

/// With the source comes, for each line that has forms: its number, its entry and its place in that.
fn source(entries: &[EntryCode], library: &str) -> (String, Vec<(usize, usize, usize)>) {
    let mut lines: Vec<String> = START.lines().map(str::to_owned).collect();
    // Someone may have put a method into a trait.
    lines.push(format!("use {library}::*;"));
    let mut owners = Vec::new();
    for (number, entry) in entries.iter().enumerate() {
        lines.push(format!("fn entry_{number}(call: &mut Invocation) {{"));
        if entry.lines[0].is_empty() {
            lines.push("not_called() }".to_owned());
            continue;
        }
        for (place, forms) in entry.lines.iter().enumerate().filter(|(_, forms)| !forms.is_empty()) {
            lines.push(forms[0].clone());
            owners.push((lines.len(), number, place));
            if place == 0 {
                lines.push("let mut answer = Value::UNIT; let mut steps = parts(call.take());".to_owned());
                lines.push(
                    "while let Some(step) = steps.rest.next() { let mut step = parts(step);".to_owned(),
                );
                lines.push(
                    "let number: usize = take(step.one()); let mut args = parts(step.one()); match number {"
                        .to_owned(),
                );
            }
        }
        lines.push("_ => not_called() } } call.give(&answer) }".to_owned());
    }
    let table = joined((0..entries.len()).map(|number| format!("(\"\", entry_{number})")), ", ");
    lines.push(format!("fn main() {{ __kata::probe::serve(&[{table}], || ()) }}"));
    (lines.join("\n"), owners)
}

impl Function {
    /// The call, as an expression whose value is compared. A function's path starts with `prefix`.
    pub(super) fn call(&self, prefix: &str, args: &[String]) -> String {
        let call = match self.form {
            Form::Field => format!("{prefix}{}", self.path),
            _ => format!("{prefix}{}({})", self.path, args.join(", ")),
        };
        match self.returns {
            Ty::List(ListKind::Iterator, _) => {
                format!("{call}.into_iter().take({MOST_ITEMS}).collect::<Vec<_>>()")
            }
            _ if self.is_sorted => format!("{{ let mut all = {call}; all.sort(); all }}"),
            _ => call,
        }
    }
}

impl Maker {
    /// The expression that makes the value from these fields.
    pub(super) fn call(&self, prefix: &str, fields: Vec<String>) -> String {
        let path = format!("{prefix}{}", self.path);
        let call = format!("{path}({})", fields.join(", "));
        match (self.kind, self.fields.first()) {
            (MakerKind::Literal, None) => path,
            (MakerKind::Literal, Some((first, _))) if first != "0" => {
                let named =
                    self.fields.iter().zip(fields).map(|((name, _), value)| format!("{name}: {value}"));
                format!("{path} {{ {} }}", joined(named, ", "))
            }
            (MakerKind::Literal | MakerKind::Function, _) => call,
            (MakerKind::ReturnsOption, _) => format!("{call}.unwrap()"),
            (MakerKind::ReturnsResult, _) => format!("{call}.ok().unwrap()"),
        }
    }
}

impl Making<'_> {
    /// An answer is the result or, with `&mut` arguments, a tuple of the result and each of those.
    fn step(self, function: &Function) -> String {
        let mut code = String::new();
        let mut args = Vec::new();
        let mut changed = Vec::new();
        for (number, ty) in function.params.iter().enumerate() {
            code += &format!("let a{number} = {}; ", self.value(ty, "args.one()"));
            if let Ty::Mutable(inner) = ty {
                code += &format!("let a{number}: &mut _ = a{number}; ");
                args.push(format!("&mut *a{number}"));
                changed.push(self.shown(inner, &format!("&*a{number}")));
            } else {
                args.push(format!("a{number}"));
            }
        }
        let prefix =
            if function.form == Form::Free { format!("{}::", self.library) } else { "it.".to_owned() };
        let call = function.call(&prefix, &args);
        code += &match function.form {
            Form::Replaces => format!("it = {call}; answer = Value::UNIT;"),
            _ if function.returns.is_unit() => format!("{call}; answer = Value::UNIT;"),
            _ => format!("answer = {};", self.shown(&function.returns, &format!("&{call}"))),
        };
        if !changed.is_empty() {
            code += &format!(" answer = Value::Tuple(vec![answer, {}]);", changed.join(", "));
        }
        if function.form == Form::Consumes { code + " break;" } else { code }
    }

    /// An expression of this type, from one that is a `Value`.
    fn value(self, ty: &Ty, sent: &str) -> String {
        if matches!(ty, Ty::Int(_)) && !self.names_types {
            // The compiler then knows that it is a number, which may be enough to choose an `impl`.
            return format!("if true {{ take({sent}) }} else {{ 0 }}");
        }
        if ty.is_standard() {
            return if self.names_types { format!("take::<{ty}>({sent})") } else { format!("take({sent})") };
        }
        let part = |ty: &Ty| self.value(ty, "v.one()");
        let items = |ty: &Ty| format!("parts({sent}).rest.map(|v| {})", self.value(ty, "v"));
        let from_parts = |made: String| format!("{{ let mut v = parts({sent}); {made} }}");
        match ty {
            Ty::List(ListKind::Iterator, item) => format!("{}.collect::<Vec<_>>().into_iter()", items(item)),
            Ty::List(ListKind::Array(length), item) => {
                from_parts(format!("[{}]", joined(vec![part(item); *length], ", ")))
            }
            Ty::List(ListKind::Set(name), item) => {
                format!("{}.collect::<std::collections::{name}<_>>()", items(item))
            }
            Ty::List(_, item) => format!("{}.collect::<Vec<_>>()", items(item)),
            Ty::Map(name, entry) => format!("{}.collect::<std::collections::{name}<_, _>>()", items(entry)),
            Ty::Tuple(types) => from_parts(literal::tuple(types.iter().map(part).collect())),
            Ty::Option(inner) => {
                from_parts(format!("if v.name == \"Some\" {{ Some({}) }} else {{ None }}", part(inner)))
            }
            Ty::Result(value, error) => from_parts(format!(
                "if v.name == \"Ok\" {{ Ok({}) }} else {{ Err({}) }}",
                part(value),
                part(error)
            )),
            Ty::Shared(inner) | Ty::Mutable(inner) => {
                let borrow = if matches!(ty, Ty::Shared(_)) { "&" } else { "&mut " };
                let whole = if matches!(**inner, Ty::List(ListKind::Slice, _)) { "*" } else { "" };
                format!("{borrow}{whole}*leak({})", self.value(inner, sent))
            }
            Ty::Own(own) => {
                let arm = |maker: &Maker| {
                    let fields = maker.fields.iter().map(|(_, ty)| part(ty)).collect();
                    // A constructor that refuses the value shows that in its own calls.
                    let mut call = maker.call(&format!("{}::", self.library), fields);
                    if let Some(start) = call.strip_suffix(".unwrap()") {
                        call = format!("{start}.unwrap_or_else(|| not_called())");
                    }
                    format!("{:?} => {call},", maker.path)
                };
                let arms = joined(own.makers.iter().map(arm), " ");
                from_parts(format!("match v.name.clone().as_str() {{ {arms} _ => not_called() }}"))
            }
            _ => "not_called()".to_owned(),
        }
    }

    /// A `Value`, from a reference to a value of this type. What can't be compared becomes `()`.
    fn shown(self, ty: &Ty, borrowed: &str) -> String {
        if !ty.can_be_compared() {
            return format!("{{ let _ = {borrowed}; Value::UNIT }}");
        }
        if ty.is_standard() {
            return format!("ToValue::to_value({borrowed})");
        }
        let named = |name: &str, fields: Vec<(&str, String)>| {
            let fields = joined(fields.iter().map(|(field, value)| format!("({field:?}, {value})")), ", ");
            format!("Value::named({name:?}, vec![{fields}])")
        };
        match ty {
            Ty::List(_, item) => {
                format!("Value::List(({borrowed}).iter().map(|v| {}).collect())", self.shown(item, "v"))
            }
            Ty::Option(inner) => {
                format!("Value::Option(({borrowed}).as_ref().map(|v| Box::new({})))", self.shown(inner, "v"))
            }
            Ty::Tuple(types) => {
                let items = types.iter().enumerate().map(|(at, ty)| self.shown(ty, &format!("&v.{at}")));
                format!("match {borrowed} {{ v => Value::Tuple(vec![{}]) }}", joined(items, ", "))
            }
            Ty::Result(value, error) => {
                let [ok, err] = [("Ok", value), ("Err", error)]
                    .map(|(name, ty)| named(name, vec![("0", self.shown(ty, "v"))]));
                format!("match {borrowed} {{ Ok(v) => {ok}, Err(v) => {err} }}")
            }
            Ty::Own(own) => {
                let arm = |maker: &Maker| {
                    let fields = || maker.fields.iter();
                    let pattern = joined(fields().map(|(name, _)| format!("{name}: f_{name}")), ", ");
                    let values =
                        fields().map(|(name, ty)| (name.as_str(), self.shown(ty, &format!("f_{name}"))));
                    format!(
                        "{}::{} {{ {pattern} }} => {},",
                        self.library,
                        maker.path,
                        named(&maker.path, values.collect())
                    )
                };
                format!(
                    "match {borrowed} {{ {} _ => not_called() }}",
                    joined(own.makers.iter().map(arm), " ")
                )
            }
            _ => self.shown(ty.without_references(), borrowed),
        }
    }
}
