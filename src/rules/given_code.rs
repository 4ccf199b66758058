//! Finds where a student has changed code that tests lean on, and that the reference leaves as it was given.

use crate::syntax::outline::{Item, implements_trait, owner_of};
use crate::syntax::{self, Outline, span};
use ra_ap_syntax::{AstNode, SyntaxKind, ast};
use std::ops::Range;

/// The traits by which tests look at a value, each with its method.
const TRAITS: [(&str, &str); 4] =
    [("PartialEq", "eq"), ("PartialOrd", "partial_cmp"), ("Ord", "cmp"), ("Debug", "fmt")];
const COMPARISONS: [&str; 8] = ["eq", "ne", "partial_cmp", "cmp", "lt", "le", "gt", "ge"];

pub(crate) struct Change {
    /// The student's item.
    pub item: Item,
    /// The name by which a test uses it. A trait's method needs none.
    pub used_as: Option<String>,
    pub reason: String,
    /// Each file, a place in it, and the skeleton's text for that place.
    pub undone_by: Vec<(String, Range<usize>, String)>,
}

pub(crate) fn changes(own: &Outline, skeleton: &Outline, reference: Option<&Outline>) -> Vec<Change> {
    let mut changes = Vec::new();
    for given in &skeleton.items {
        // Without a reference, to change the item may be the task.
        if reference.is_some_and(|reference| reference.has_same(&given.node)) {
            changes.extend(changed_item(own, given));
        }
        for (name, method) in TRAITS.into_iter().filter(|(name, _)| derives(given, name)) {
            if reference.is_none_or(|it| it.named(&given.name).any(|solved| derives(solved, name))) {
                changes.extend(replaced_derive(own, given, name, method));
            }
        }
    }
    changes
}

/// A method may have to follow the student's own fields, so it counts only if it has become a constant.
fn changed_item(own: &Outline, given: &Item) -> Option<Change> {
    let item =
        own.named(&given.name).find(|item| item.file == given.file).filter(|_| !own.has_same(&given.node))?;
    let counts = match given.node.kind() {
        SyntaxKind::CONST | SyntaxKind::STATIC | SyntaxKind::MACRO_RULES => true,
        SyntaxKind::FN => owner_of(&item.node).is_none() || syntax::ignores_input(&item.function()?),
        _ => false,
    };
    counts.then(|| Change {
        item: item.clone(),
        used_as: syntax::name_of(&given.node).filter(|_| !implements_trait(&given.node)),
        reason: format!(
            "`{}` is not as it was given. The tests use it, and with the original some of them fail.",
            item.name
        ),
        undone_by: vec![(item.file.clone(), span(item.node.text_range()), given.node.to_string())],
    })
}

fn derives(item: &Item, name: &str) -> bool {
    let mut lists = syntax::attributes(&item.node).filter(|(_, text)| text.starts_with("#[derive("));
    lists.any(|(_, text)| syntax::split_into_words(&text).any(|word| word == name))
}

fn replaced_derive(own: &Outline, given: &Item, name: &str, method: &str) -> Option<Change> {
    let declaration = own.named(&given.name).find(|item| !derives(item, name))?;
    let block_of = |item: &Item| item.node.ancestors().find_map(ast::Impl::cast);
    let is_of_trait = |item: &&Item| {
        let words = block_of(item).and_then(|block| block.trait_()).map(|it| syntax::words(it.syntax()));
        words.is_some_and(|words| words.iter().any(|word| word == name))
    };
    let item = own.named(&format!("{}::{method}", given.name)).find(is_of_trait)?.clone();
    let start = span(declaration.node.text_range()).start;
    Some(Change {
        used_as: None,
        reason: format!(
            "`{name}` is written by hand for `{}`, and the starting code derives it. With the derived one, some tests fail.",
            given.name
        ),
        undone_by: vec![
            (item.file.clone(), span(block_of(&item)?.syntax().text_range()), String::new()),
            (declaration.file.clone(), start..start, format!("#[derive({name})] ")),
        ],
        item,
    })
}

/// The student's comparisons that give one answer whatever they are compared with.
pub(crate) fn blind_comparisons<'a>(own: &'a Outline, reference: Option<&Outline>) -> Vec<&'a Item> {
    let is_blind = |item: &Item| {
        let is_comparison =
            syntax::name_of(&item.node).is_some_and(|name| COMPARISONS.contains(&name.as_str()));
        let ignores = |function: ast::Fn| !syntax::is_stub(&function) && syntax::ignores_arguments(&function);
        is_comparison && implements_trait(&item.node) && item.function().is_some_and(ignores)
    };
    let has_one_value = |item: &Item| {
        let owner = owner_of(&item.node).unwrap_or_default();
        own.named(&owner)
            .filter_map(|it| ast::Struct::cast(it.node.clone()))
            .any(|it| it.field_list().is_none())
    };
    let is_as_reference = |item: &Item| reference.is_some_and(|it| it.named(&item.name).any(is_blind));
    own.items.iter().filter(|item| is_blind(item) && !has_one_value(item) && !is_as_reference(item)).collect()
}
