//! Finds the types that a kata's functions take and return, and refuses any that can't be sent to a probe and back.

use crate::course::{Kata, TypeDefinition};
use crate::error::{Error, Result};
use crate::syntax::{self, Type};
use ra_ap_syntax::ast::{self, HasGenericArgs};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, T};

/// The types of the standard library that can be sent, and that have this number of type arguments.
fn supported_names(type_arguments: usize) -> &'static [&'static str] {
    match type_arguments {
        0 => &[
            "bool", "char", "str", "String", "f32", "f64", "u8", "u16", "u32", "u64", "u128", "usize", "i8",
            "i16", "i32", "i64", "i128", "isize", "Pcg64", "Self",
        ],
        1 => &["Vec", "Option", "Box", "HashSet", "BTreeSet"],
        2 => &["Result", "HashMap", "BTreeMap"],
        _ => &[],
    }
}

const LONGEST_TUPLE: usize = 7;

/// A piece of a signature or of a type's definition, and why it is not supported.
struct Unsupported {
    node: SyntaxNode,
    why: String,
}

/// A type's definition, and the file that it is in.
struct Declared<'a> {
    file: &'a str,
    item: SyntaxNode,
}

fn declared_types(kata: &Kata) -> Vec<Declared<'_>> {
    let mut declared = Vec::new();
    for file in &kata.callable_files {
        let Some(text) = kata.trusted(file) else { continue };
        for item in syntax::parse(text).children() {
            if matches!(item.kind(), SyntaxKind::STRUCT | SyntaxKind::ENUM | SyntaxKind::TYPE_ALIAS) {
                declared.push(Declared { file, item });
            }
        }
    }
    declared
}

/// The kata's own types that its functions take or return, and those that they hold in turn.
pub(super) fn used_by_functions(kata: &Kata) -> Vec<TypeDefinition> {
    let mut wanted: Vec<String> = Vec::new();
    for function in &kata.functions {
        wanted.extend(function.params.iter().flat_map(|param| param.ty.names()));
        wanted.extend(function.returns.names());
    }
    let mut declared = declared_types(kata);
    let mut types = Vec::new();
    while let Some(name) = wanted.pop() {
        let has_the_name = |found: &Declared| syntax::name_of(&found.item).as_ref() == Some(&name);
        let Some(index) = declared.iter().position(has_the_name) else { continue };
        let Declared { file, item } = declared.remove(index);
        for inner in item.descendants().filter_map(ast::Type::cast) {
            wanted.extend(Type::of(Some(inner)).names());
        }
        types.push(TypeDefinition { name, file: file.to_owned(), text: syntax::words(&item).join(" ") });
    }
    types
}

/// Refuses a kata with a function or a type that can't be sent, and names the line.
pub(super) fn require_supported(kata: &Kata) -> Result<()> {
    // `main` is run for what it prints, so its result is never sent.
    let functions = kata.functions.iter().filter(|function| !function.is_main());
    let functions = functions.map(|function| (&function.file, &function.name));
    let types = kata.types.iter().map(|definition| (&definition.file, &definition.name));
    for (file, name) in functions.chain(types) {
        let text = kata.trusted(file).unwrap_or_default();
        let root = syntax::parse(text);
        let item = match syntax::function(&root, name) {
            Some(function) => Some(function.syntax().clone()),
            None => root.children().find(|item| syntax::name_of(item).as_ref() == Some(name)),
        };
        let Some(Unsupported { node, why }) = item.and_then(|item| unsupported_in(&item, &kata.types)) else {
            continue;
        };
        let line = syntax::line_of(text, syntax::start_of(&node));
        let code = text.lines().nth(line - 1).unwrap_or_default();
        let folder = kata.trusted_folder(file);
        return Err(Error::Fault(format!(
            "{}:{line}: `{name}` can't be checked: {why}; docs/kata-toml.md lists what is supported\n{line:>5} | {code}",
            kata.path(folder, file)
        )));
    }
    Ok(())
}

/// The first piece of a function's signature, or of a type's definition, that is not supported.
fn unsupported_in(item: &SyntaxNode, own_types: &[TypeDefinition]) -> Option<Unsupported> {
    let refuse = |node: &SyntaxNode, why: &str| Some(Unsupported { node: node.clone(), why: why.to_owned() });
    if item.children_with_tokens().any(|child| matches!(child.kind(), T![async] | T![unsafe])) {
        return refuse(item, "it is `async` or `unsafe`");
    }
    let parameters: Vec<SyntaxNode> = item
        .children()
        .filter(|child| child.kind() == SyntaxKind::GENERIC_PARAM_LIST)
        .flat_map(|list| list.children())
        .collect();
    let is_allowed = |parameter: &&SyntaxNode| match item.kind() {
        SyntaxKind::TYPE_ALIAS => true,
        SyntaxKind::FN => parameter.kind() == SyntaxKind::LIFETIME_PARAM,
        _ => false,
    };
    if let Some(parameter) = parameters.iter().find(|parameter| !is_allowed(parameter)) {
        return refuse(parameter, &format!("it is generic over `{parameter}`"));
    }
    let mut own_names: Vec<String> = own_types.iter().map(|definition| definition.name.clone()).collect();
    own_names.extend(parameters.iter().filter_map(syntax::name_of));
    let outside_body = item.children().filter(|child| child.kind() != SyntaxKind::BLOCK_EXPR);
    let mut types = outside_body.flat_map(|child| child.descendants()).filter_map(ast::Type::cast);
    let found = types.find(|ty| !is_supported(ty, &own_names, item.kind()))?;
    refuse(found.syntax(), &format!("the type `{found}` is not supported"))
}

/// Whether the outermost type is supported. `item_kind` is the kind of item that it is written in.
fn is_supported(ty: &ast::Type, own_names: &[String], item_kind: SyntaxKind) -> bool {
    match ty {
        ast::Type::RefType(_) | ast::Type::SliceType(_) | ast::Type::ParenType(_) => true,
        ast::Type::TupleType(tuple) => tuple.fields().count() <= LONGEST_TUPLE,
        // The glue repeats a signature where the file's constants are not known.
        ast::Type::ArrayType(array) => {
            let length = array.const_arg().and_then(|length| length.expr());
            let is_own_constant =
                matches!(length, Some(ast::Expr::PathExpr(path)) if !path.to_string().contains("::"));
            !(item_kind == SyntaxKind::FN && is_own_constant)
        }
        ast::Type::PathType(path) => path
            .path()
            .and_then(|path| path.segment())
            .is_some_and(|last| is_supported_name(&last, own_names)),
        _ => false,
    }
}

fn is_supported_name(segment: &ast::PathSegment, own_names: &[String]) -> bool {
    let name = segment.name_ref().map(|name| name.to_string()).unwrap_or_default();
    let arguments = segment.generic_arg_list().map_or(0, |list| list.generic_args().count());
    own_names.contains(&name) || supported_names(arguments).contains(&name.as_str())
}
