//! The code that is added to a program so that the runtime can call its functions. Each piece is one line.

use crate::course::TypeDefinition;
use crate::syntax::{self, Param, Signature};
use crate::text::joined;
use ra_ap_syntax::ast::{self, HasName};
use ra_ap_syntax::{AstNode, SyntaxNode};

pub const MODULE: &str = "__kata_glue";
/// Goes before the name of a function whose place a switch has taken.
pub const OWN: &str = "__own_";
/// `--test` takes `main` over, and the runtime then starts the probe through this test.
pub const TEST_ENTRY: &str = "#[::core::prelude::v1::test] fn __kata_serve() { main() }";
const INVOCATION: &str = "call: &mut ::__kata::probe::Invocation";

fn numbered(function: &Signature) -> impl Iterator<Item = (String, &Param)> {
    function.params.iter().enumerate().map(|(index, param)| (format!("a{index}"), param))
}

fn header(function: &Signature, name: &str) -> String {
    let params = numbered(function).map(|(name, param)| format!("{name}: {}", param.ty.text));
    format!("pub fn {name}{}({}) -> {}", function.generics, joined(params, ", "), function.returns.text)
}

fn arguments(function: &Signature, generator: Option<&str>) -> String {
    let each = numbered(function).map(|(name, param)| match generator {
        Some(generator) if param.is_generator() => generator.to_owned(),
        _ if param.is_changed() || param.is_generator() => format!("&mut *{name}"),
        _ => name,
    });
    joined(each, ", ")
}

fn changed(function: &Signature) -> impl Iterator<Item = (String, &Param)> {
    numbered(function).filter(|(_, param)| param.is_changed())
}

/// Takes the place of a function that is not there, so that its callers compile.
pub fn stub(function: &Signature, name: &str) -> String {
    format!(
        "{} {{ ::core::panic!(\"`{}` is missing or does not compile\") }}",
        header(function, name),
        function.name
    )
}

/// Compiles only if the function can be called as the kata declares it.
pub fn signature_check(function: &Signature, target: &str) -> String {
    let name = &function.name;
    format!("{} {{ {target}({}) }}", header(function, &format!("__check_{name}")), arguments(function, None))
}

pub fn caller(function: &Signature, target: &str) -> String {
    let name = &function.name;
    if name == "main" {
        return ending_caller("main", target);
    }
    let inputs = numbered(function).filter(|(_, param)| !param.is_generator());
    let taking =
        joined(inputs.map(|(name, param)| format!("let {name}: {} = call.take();", param.ty.text)), " ");
    let giving = joined(changed(function).map(|(name, _)| format!("call.give(&{name});")), " ");
    let (generics, returns, arguments) =
        (&function.generics, &function.returns.text, arguments(function, Some("&mut call.generator")));
    format!(
        "pub fn __call_{name}{generics}({INVOCATION}) {{ {taking} let r: {returns} = {target}({arguments}); call.give(&r); {giving} }}"
    )
}

/// For `main`, which may return a `Result` or an exit code.
fn ending_caller(name: &str, target: &str) -> String {
    format!("pub fn __call_{name}({INVOCATION}) {{ call.terminate({target}()) }}")
}

/// Stands under the function's name, and lets the runtime answer in its place.
pub fn switch(function: &Signature, number: usize, own: &str) -> String {
    let noting = numbered(function).map(|(name, param)| match param.is_generator() {
        true => format!("s.generator({name});"),
        false => format!("s.arg(&{name});"),
    });
    let restoring = changed(function).map(|(name, param)| match param.ty.inner[0].text.starts_with('[') {
        true => format!("for (old, new) in {name}.iter_mut().zip(s.take::<Vec<_>>()) {{ *old = new; }}"),
        false => format!("*{name} = s.take();"),
    });
    let answer = joined(changed(function).map(|(name, _)| format!(", &{name}")), "");
    let (returns, name) = (&function.returns.text, &function.name);
    format!(
        "{} {{ let mut s = ::__kata::stand_in::Switch::new({number}); {} if s.answered({}) {{ let r: {returns} = s.take(); {} return r; }} \
         let r: {returns} = {own}({}); s.returned(&[&r{answer}]); r }}",
        header(function, name),
        joined(noting, " "),
        changed(function).count(),
        joined(restoring, " "),
        arguments(function, None),
    )
}

/// `callers` has each function's name, and the path of its caller if it has one.
pub fn entry_point(callers: &[(String, Option<String>)], has_own_main: bool) -> String {
    let table = callers
        .iter()
        .map(|(name, path)| format!("({name:?}, {})", path.as_deref().unwrap_or("::__kata::probe::absent")));
    let own_main = if has_own_main { format!("|| {{ let _ = {OWN}main(); }}") } else { "|| ()".to_owned() };
    format!("fn main() {{ ::__kata::probe::serve(&[{}], {own_main}) }}", joined(table, ", "))
}

fn field_names(owner: &SyntaxNode) -> Vec<String> {
    match owner.children().find_map(ast::FieldList::cast) {
        Some(ast::FieldList::RecordFieldList(list)) => {
            list.fields().filter_map(|field| syntax::name_of(field.syntax())).collect()
        }
        Some(ast::FieldList::TupleFieldList(list)) => {
            (0..list.fields().count()).map(|index| index.to_string()).collect()
        }
        None => Vec::new(),
    }
}

/// Lets one of the kata's own structs or enums travel. An alias needs nothing.
pub fn conversions(definition: &TypeDefinition) -> Option<String> {
    let name = &definition.name;
    let shapes: Vec<(String, Vec<String>)> =
        match syntax::parse(&definition.text).children().find_map(ast::Adt::cast)? {
            ast::Adt::Enum(choice) => {
                let variants = choice.variant_list()?.variants();
                variants
                    .filter_map(|variant| {
                        Some((format!("{name}::{}", variant.name()?), field_names(variant.syntax())))
                    })
                    .collect()
            }
            other => vec![(name.clone(), field_names(other.syntax()))],
        };
    let each = |fields: &[String], write: fn(usize, &String) -> String| {
        joined(fields.iter().enumerate().map(|(at, field)| write(at, field)), ", ")
    };
    let packing = shapes.iter().map(|(path, fields)| {
        let values =
            each(fields, |at, field| format!("({field:?}, ::__kata::wire::ToValue::to_value(f{at}))"));
        format!(
            "{path} {{ {} }} => ::__kata::wire::Value::named({path:?}, vec![{values}]),",
            each(fields, |at, field| format!("{field}: f{at}"))
        )
    });
    let unpacking = shapes.iter().map(|(path, fields)| {
        format!(
            "{path:?} => Some({path} {{ {} }}),",
            each(fields, |_, field| format!("{field}: named.take({field:?})?"))
        )
    });
    Some(format!(
        "impl ::__kata::wire::ToValue for {name} {{ fn to_value(&self) -> ::__kata::wire::Value {{ match self {{ {} }} }} }} \
         impl ::__kata::wire::FromValue for {name} {{ fn from_value(value: ::__kata::wire::Value) -> Option<Self> {{ \
         let ::__kata::wire::Value::Named(mut named) = value else {{ return None }}; \
         match named.name.clone().as_str() {{ {} _ => None }} }} }}",
        joined(packing, " "),
        joined(unpacking, " "),
    ))
}
