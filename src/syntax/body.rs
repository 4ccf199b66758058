//! The body of a function that can be edited.

use super::span;
use crate::syntax;
use ra_ap_syntax::ast::{self, HasGenericParams, HasName};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode};
use std::ops::Range;

#[derive(Clone, PartialEq)]
pub(crate) struct Body {
    pub file: String,
    /// The function's name.
    pub name: String,
    /// Where its opening brace is in the file.
    pub offset: usize,
    /// With its braces.
    pub text: String,
    pub header: Header,
}

impl Body {
    /// `None` unless the node is a function that is written and can be copied.
    pub fn of(file: &str, node: &SyntaxNode) -> Option<Body> {
        let function = ast::Fn::cast(node.clone())?;
        let block = function.body()?;
        let is_nested = node.ancestors().skip(1).any(|outer| outer.kind() == SyntaxKind::FN);
        if is_nested || syntax::is_stub(&function) {
            return None;
        }
        Some(Body {
            file: file.to_owned(),
            name: syntax::name_of(node)?,
            offset: span(block.syntax().text_range()).start,
            text: block.syntax().to_string(),
            header: Header::of(&function)?,
        })
    }

    pub fn range(&self) -> Range<usize> {
        self.offset..self.offset + self.text.len()
    }
}

#[derive(Clone, PartialEq)]
pub(crate) struct Header {
    /// Where a copy can go: after the function, or after its `impl`.
    pub item_end: usize,
    /// All between the name and the body.
    signature: String,
    arguments: Vec<String>,
    owner: Option<Owner>,
}

/// The `impl` of a method.
#[derive(Clone, PartialEq)]
struct Owner {
    /// Such as `impl<T> Stack<T>`. It names no trait, since a trait's `impl` can have no other methods.
    opening: String,
    /// The name of each type that the `impl` sets, and what it is set to.
    types: Vec<(String, String)>,
}

impl Header {
    /// `None` for a function whose copy could not answer for it.
    pub(super) fn of(function: &ast::Fn) -> Option<Header> {
        let node = function.syntax();
        let is_opaque = |node: SyntaxNode| node.kind() == SyntaxKind::IMPL_TRAIT_TYPE;
        let hides_its_type =
            function.ret_type().is_some_and(|returns| returns.syntax().descendants().any(is_opaque));
        if hides_its_type || function.const_token().is_some() || function.async_token().is_some() {
            return None;
        }
        let (item, owner) = match node.parent()?.kind() {
            SyntaxKind::SOURCE_FILE | SyntaxKind::ITEM_LIST => (node.clone(), None),
            _ => {
                let block = ast::Impl::cast(node.parent()?.parent()?)?;
                (block.syntax().clone(), Some(Owner::of(&block)?))
            }
        };
        let parameters = function.param_list()?;
        let mut arguments: Vec<String> = parameters.self_param().iter().map(|_| "self".to_owned()).collect();
        for parameter in parameters.params() {
            let mut words = syntax::words(parameter.pat()?.syntax());
            words.retain(|word| word != "mut");
            arguments.push(words.concat());
        }
        let start = span(node.text_range()).start;
        let signature = span(function.name()?.syntax().text_range()).end - start
            ..span(function.body()?.syntax().text_range()).start - start;
        let signature = node.to_string()[signature].to_owned();
        Some(Header { item_end: span(item.text_range()).end, signature, arguments, owner })
    }

    /// A function with this name and body.
    pub fn definition(&self, name: &str, body: &str) -> String {
        let mut function = format!("fn {name}{}{body}", self.signature);
        let Some(owner) = &self.owner else { return function };
        for (name, set_to) in &owner.types {
            function = function.replace(&format!("Self::{name}"), set_to);
        }
        format!("{} {{ {function} }}", owner.opening)
    }

    /// The call that passes the function's own arguments on to its copy.
    pub fn call(&self, name: &str) -> String {
        let path = if self.owner.is_some() { "Self::" } else { "" };
        format!("{path}{name}({})", self.arguments.join(", "))
    }
}

impl Owner {
    fn of(block: &ast::Impl) -> Option<Owner> {
        let generics = block.generic_param_list().map(|list| list.to_string()).unwrap_or_default();
        let bounds = block.where_clause().map(|clause| clause.to_string()).unwrap_or_default();
        let mut types = Vec::new();
        for alias in block.assoc_item_list()?.syntax().children().filter_map(ast::TypeAlias::cast) {
            types.push((alias.name()?.to_string(), alias.ty()?.to_string()));
        }
        Some(Owner { opening: format!("impl{generics} {} {bounds}", block.self_ty()?), types })
    }
}
