//! The items of some code, by names that are the same in the skeleton, the reference and a student's work.

use super::definitions::Definition;
use super::tree::{Sources, attributes, in_test_code, name_of, parse, tokens};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, ast};
use std::collections::BTreeSet;

/// A function, a method, a type or any other item that is neither test code nor inside a function.
#[derive(Clone)]
pub(crate) struct Item {
    /// See [`full_name`].
    pub name: String,
    pub file: String,
    pub node: SyntaxNode,
}

/// All the items of some files.
pub(crate) struct Outline {
    pub items: Vec<Item>,
}

impl Item {
    pub fn of(definition: &Definition) -> Item {
        Item {
            name: full_name(&definition.node),
            file: definition.file.clone(),
            node: definition.node.clone(),
        }
    }

    pub fn function(&self) -> Option<ast::Fn> {
        ast::Fn::cast(self.node.clone())
    }
}

impl Outline {
    pub fn of(sources: &Sources) -> Outline {
        let mut items = Vec::new();
        for (file, text) in sources {
            for node in parse(text).descendants().filter(is_item) {
                items.push(Item { name: full_name(&node), file: file.clone(), node });
            }
        }
        Outline { items }
    }

    /// Two modules may each have an item of one name.
    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Item> {
        self.items.iter().filter(move |item| item.name == name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.named(name).next().is_some()
    }

    /// Whether it has this item, but for its layout, its comments and the names of its variables.
    pub fn has_same(&self, node: &SyntaxNode) -> bool {
        let (name, wanted) = (full_name(node), shape(node));
        self.named(&name).any(|item| shape(&item.node) == wanted)
    }

    pub fn functions_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = ast::Fn> {
        self.named(name).filter_map(|item| item.function())
    }

    pub fn functions(&self) -> impl Iterator<Item = (&Item, ast::Fn)> {
        self.items.iter().filter_map(|item| Some((item, item.function()?)))
    }
}

fn is_item(node: &SyntaxNode) -> bool {
    let is_in_function = || node.ancestors().skip(1).any(|outer| outer.kind() == SyntaxKind::FN);
    let is_turned_off = |outer: SyntaxNode| {
        attributes(&outer).any(|(_, text)| ["#[cfg(any())]", "#[cfg(false)]"].contains(&text.as_str()))
    };
    ast::Item::can_cast(node.kind())
        && !is_in_function()
        && !in_test_code(node)
        && !node.ancestors().any(is_turned_off)
}

/// `name`, or `Type::name` for a method. It has no module, since a student may move the item. Empty for a `use` or an `impl`.
pub(crate) fn full_name(node: &SyntaxNode) -> String {
    let name = name_of(node).unwrap_or_default();
    match owner_of(node) {
        Some(owner) => format!("{owner}::{name}"),
        None => name,
    }
}

/// The type or the trait that a method belongs to.
pub(crate) fn owner_of(node: &SyntaxNode) -> Option<String> {
    let block = node.parent().filter(|list| list.kind() == SyntaxKind::ASSOC_ITEM_LIST)?.parent()?;
    let Some(implementation) = ast::Impl::cast(block.clone()) else { return name_of(&block) };
    let path = implementation.self_ty()?.syntax().descendants().find_map(ast::Path::cast)?;
    Some(path.segment()?.name_ref()?.to_string())
}

/// Whether the node is a method in an `impl Trait for Type`.
pub(crate) fn implements_trait(node: &SyntaxNode) -> bool {
    let block = node.parent().and_then(|list| list.parent()).and_then(ast::Impl::cast);
    block.is_some_and(|block| block.trait_().is_some())
}

/// One word for each of the node's tokens. Each of its variables is `_`, in a format string too.
pub(crate) fn shape(node: &SyntaxNode) -> Vec<String> {
    let patterns = node.descendants().filter(|inner| inner.kind() == SyntaxKind::IDENT_PAT);
    let mut variables: BTreeSet<String> = patterns.filter_map(|pattern| name_of(&pattern)).collect();
    variables.retain(|name| !name.starts_with(char::is_uppercase));
    let mut words = Vec::new();
    for token in tokens(node) {
        let mut word = if variables.contains(token.text()) { "_" } else { token.text() }.to_owned();
        if token.kind() == SyntaxKind::STRING {
            for name in &variables {
                word = word.replace(&format!("{{{name}}}"), "{_}").replace(&format!("{{{name}:"), "{_:");
            }
        }
        words.push(word);
    }
    words
}

/// The number of tokens in a function's body.
pub(crate) fn body_size(function: &ast::Fn) -> usize {
    function.body().map_or(0, |body| tokens(body.syntax()).count())
}

/// The `name` of `Type::name`.
pub(crate) fn last_name(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}
