//! The code that is added to a program so that the runtime can call its functions. Each piece is one line.

use crate::compiler::generated::{GLUE_MODULE, OWN};
use crate::course::TypeDefinition;
use crate::syntax::{self, Param, Signature};
use crate::text::joined;
use ra_ap_syntax::ast::{self, HasName};
use ra_ap_syntax::{AstNode, SyntaxNode};

/// `--test` takes `main` over, and the runtime then starts the probe through this test.
pub(super) const TEST_ENTRY: &str = "#[::core::prelude::v1::test] fn __kata_serve() { main() }";
/// How the panic of a [`stub`] ends.
pub(crate) const MISSING: &str = "is missing or does not compile";
const INVOCATION: &str = "call: &mut ::__kata::probe::Invocation";
const WIRE: &str = "::__kata::wire";

/// A row of the probe's table of functions.
pub(super) struct Callable {
    pub name: String,
    /// The path of the glue function that calls it.
    caller: String,
}

impl Callable {
    pub fn absent(function: &Signature) -> Callable {
        Callable { name: function.name.clone(), caller: "::__kata::probe::absent".to_owned() }
    }

    pub fn in_module(function: &Signature, module: &str) -> Callable {
        Callable {
            name: function.name.clone(),
            caller: format!("{module}::{GLUE_MODULE}::__call_{}", function.name),
        }
    }
}

/// Each parameter, with the name that the glue gives it.
fn numbered(function: &Signature) -> impl Iterator<Item = (String, &Param)> {
    function.params.iter().enumerate().map(|(index, param)| (format!("a{index}"), param))
}

fn header(function: &Signature, name: &str) -> String {
    let params = numbered(function).map(|(name, param)| format!("{name}: {}", param.ty.text));
    format!("pub fn {name}{}({}) -> {}", function.generics, joined(params, ", "), function.returns.text)
}

/// A `&mut` is lent again, so that the glue can read it after the call.
fn argument(name: String, param: &Param) -> String {
    if param.is_changed() || param.is_generator() { format!("&mut *{name}") } else { name }
}

/// A function with the kata's signature, which only panics.
pub(super) fn stub(function: &Signature, name: &str) -> String {
    let message = format!("`{}` {MISSING}", function.name);
    format!("{} {{ ::core::panic!({message:?}) }}", header(function, name))
}

/// Takes the arguments from the runtime, calls `target`, and gives back the result and each `&mut` argument.
///
/// It compiles only if `target` can be called as the kata declares it.
pub(super) fn caller(function: &Signature, target: &str) -> String {
    let opening = format!("pub fn __call_{}{}({INVOCATION})", function.name, function.generics);
    if function.is_main() {
        return format!("{opening} {{ call.terminate({target}()) }}");
    }
    let mut before = String::new();
    let mut arguments = Vec::new();
    let mut after = String::new();
    for (name, param) in numbered(function) {
        if param.is_generator() {
            arguments.push("&mut call.generator".to_owned());
            continue;
        }
        before += &format!("let {name}: {} = call.take(); ", param.ty.text);
        if param.is_changed() {
            after += &format!("call.give(&{name}); ");
        }
        arguments.push(argument(name, param));
    }
    let call = format!("let r: {} = {target}({});", function.returns.text, arguments.join(", "));
    format!("{opening} {{ {before}{call} call.give(&r); {after}}}")
}

/// Stands under the function's name. The runtime either answers in its place, or has it call `own`.
pub(super) fn switch(function: &Signature, number: usize, own: &str) -> String {
    let mut generators = Vec::new();
    let mut noted = Vec::new();
    let mut restoring = String::new();
    let mut answer = vec!["&r".to_owned()];
    for (name, param) in numbered(function) {
        if param.is_generator() {
            generators.push(format!("&mut *{name}"));
        } else {
            noted.push(format!("&{name}"));
        }
        if param.is_changed() {
            restoring += &restore(&name, param);
            answer.push(format!("&{name}"));
        }
    }
    let changed = answer.len() - 1;
    let returns = &function.returns.text;
    let arguments = joined(numbered(function).map(|(name, param)| argument(name, param)), ", ");
    format!(
        "{} {{ let mut s = ::__kata::stand_in::Switch::new({number}, &mut [{}], &[{}], {changed}); \
         if s.is_answered {{ let r: {returns} = s.take(); {restoring}return r; }} \
         let r: {returns} = {own}({arguments}); s.returned(&[{}]); r }}",
        header(function, &function.name),
        generators.join(", "),
        noted.join(", "),
        answer.join(", "),
    )
}

/// Sets a `&mut` argument to what the stand-in left in it.
fn restore(name: &str, param: &Param) -> String {
    let is_slice = param.ty.inner.iter().any(|target| target.text.starts_with('['));
    if is_slice {
        format!("for (old, new) in {name}.iter_mut().zip(s.take::<Vec<_>>()) {{ *old = new; }} ")
    } else {
        format!("*{name} = s.take(); ")
    }
}

/// The probe's `main`. A program that calls `main` again reaches its own.
pub(super) fn entry_point(callables: &[Callable], has_own_main: bool) -> String {
    let table = callables.iter().map(|callable| format!("({:?}, {})", callable.name, callable.caller));
    let own_main = if has_own_main { format!("|| {{ let _ = {OWN}main(); }}") } else { "|| ()".to_owned() };
    format!("fn main() {{ ::__kata::probe::serve(&[{}], {own_main}) }}", joined(table, ", "))
}

/// A struct, or one variant of an enum.
struct Shape {
    path: String,
    fields: Vec<String>,
}

impl Shape {
    fn of(path: String, node: &SyntaxNode) -> Shape {
        let fields = match node.children().find_map(ast::FieldList::cast) {
            Some(ast::FieldList::RecordFieldList(list)) => {
                list.fields().filter_map(|field| syntax::name_of(field.syntax())).collect()
            }
            Some(ast::FieldList::TupleFieldList(list)) => {
                (0..list.fields().count()).map(|at| at.to_string()).collect()
            }
            None => Vec::new(),
        };
        Shape { path, fields }
    }

    /// The match arm that turns it into a `Value`.
    fn packing(&self) -> String {
        let fields = || self.fields.iter().enumerate();
        let pattern = joined(fields().map(|(at, field)| format!("{field}: f{at}")), ", ");
        let values = joined(
            fields().map(|(at, field)| format!("({field:?}, {WIRE}::ToValue::to_value(f{at}))")),
            ", ",
        );
        format!("{path} {{ {pattern} }} => {WIRE}::Value::named({path:?}, vec![{values}]),", path = self.path)
    }

    /// The match arm that makes it from a `Value`.
    fn unpacking(&self) -> String {
        let fields = joined(self.fields.iter().map(|field| format!("{field}: named.take({field:?})?")), ", ");
        format!("{path:?} => Some({path} {{ {fields} }}),", path = self.path)
    }
}

/// Lets one of the kata's own structs or enums be sent. `None` for an alias, which needs nothing.
pub(super) fn conversions(definition: &TypeDefinition) -> Option<String> {
    let name = &definition.name;
    let mut shapes = Vec::new();
    match syntax::parse(&definition.text).children().find_map(ast::Adt::cast)? {
        ast::Adt::Enum(choice) => {
            for variant in choice.variant_list()?.variants() {
                shapes.push(Shape::of(format!("{name}::{}", variant.name()?), variant.syntax()));
            }
        }
        other => shapes.push(Shape::of(name.clone(), other.syntax())),
    }
    let packing = joined(shapes.iter().map(Shape::packing), " ");
    let unpacking = joined(shapes.iter().map(Shape::unpacking), " ");
    Some(format!(
        "impl {WIRE}::ToValue for {name} {{ fn to_value(&self) -> {WIRE}::Value {{ match self {{ {packing} }} }} }} \
         impl {WIRE}::FromValue for {name} {{ fn from_value(value: {WIRE}::Value) -> Option<Self> {{ \
         let {WIRE}::Value::Named(mut named) = value else {{ return None }}; \
         match named.name.clone().as_str() {{ {unpacking} _ => None }} }} }}"
    ))
}
