//! A student's copy of `checks.rs`: just the code that judging the public checks calls.

use crate::course::{Check, Kata};
use crate::judge::ANSWERS_FILE;
use crate::syntax::{self, mentions_name};
use crate::text::joined;
use ra_ap_syntax::{SyntaxKind, SyntaxNode};
use std::collections::BTreeSet;

/// The checks that are not hidden, of every part.
pub(super) fn public_checks(kata: &Kata) -> impl Iterator<Item = &Check> {
    kata.checks().filter(|check| !check.hidden)
}

/// The public share of `code`. The cases are recorded, so each function that made them becomes an empty one.
pub(super) fn checks_code(kata: &Kata, code: &str) -> String {
    let kept = needed_items(kata, code);
    let mut text = joined(&kept, "\n\n") + "\n";
    let generators: BTreeSet<&str> =
        public_checks(kata).filter_map(|check| Some(check.calls()?.generator.as_ref()?.name())).collect();
    for name in generators {
        let is_kept = kept.iter().any(|item| syntax::name_of(item).as_deref() == Some(name));
        if !is_kept {
            text += &format!("\n/// Its cases are in {ANSWERS_FILE}.\npub fn {name}() {{}}\n");
        }
    }
    text
}

/// The names of the functions that the grader calls when it judges the public checks.
fn judging_hooks(kata: &Kata) -> Vec<&String> {
    let accepts = kata.parts.iter().flat_map(|part| &part.accepts);
    accepts
        .chain(public_checks(kata).flat_map(Check::judging_hooks))
        .map(|hook| &hook.signature.name)
        .collect()
}

/// Those functions and all that they need, in the order of the file.
fn needed_items(kata: &Kata, code: &str) -> Vec<SyntaxNode> {
    let mut items: Vec<SyntaxNode> =
        syntax::parse(code).children().filter(|item| !syntax::is_test_code(item)).collect();
    let hooks = judging_hooks(kata);
    let mut kept = Vec::new();
    while let Some(item) =
        items.iter().find(|item| !kept.contains(*item) && is_needed(item, &kept, &hooks, kata))
    {
        kept.push(item.clone());
    }
    items.retain(|item| kept.contains(item));
    items
}

fn is_needed(item: &SyntaxNode, kept: &[SyntaxNode], hooks: &[&String], kata: &Kata) -> bool {
    if let Some(name) = syntax::name_of(item) {
        return hooks.contains(&&name) || kept.iter().any(|user| mentions_name(user, &name));
    }
    if item.kind() == SyntaxKind::IMPL {
        let mut known: Vec<String> = kept.iter().filter_map(syntax::name_of).collect();
        known.extend(kata.types.iter().map(|ty| ty.name.clone()));
        let mut header = item.children().filter(|child| child.kind() == SyntaxKind::PATH_TYPE);
        return header.any(|ty| known.iter().any(|name| mentions_name(&ty, name)));
    }
    item.kind() == SyntaxKind::USE
}
