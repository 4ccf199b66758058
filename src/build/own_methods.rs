//! Asks the compiler which calls go to methods that the student has defined.
//!
//! `ticket.insert(7)` and `list.insert(0, 7)` look alike, and only types tell them apart. So the student's methods
//! are marked as deprecated in a copy of the code, and the compiler then reports each call of one.

use super::Workshop;
use super::compiler::{Goal, Outcome, STUDENT_CPU};
use super::listing::Listing;
use crate::course::Kata;
use crate::error::{AtPath, Result};
use crate::platform;
use crate::syntax::{self, Edits, Sources};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, ast};
use std::collections::{BTreeMap, BTreeSet};

const NOTE: &str = "a method of the student";
const REPORT_CALLS: &str = "#![deny(deprecated)]";

/// By file, the offset at which the method's name ends in each call.
pub(crate) fn calls_to_own_methods(
    workshop: &Workshop,
    kata: &Kata,
    sources: &Sources,
) -> Result<BTreeMap<String, BTreeSet<usize>>> {
    let mark = format!("#[deprecated = {NOTE:?}] ");
    let marked_at: BTreeMap<&String, Vec<usize>> =
        sources.iter().map(|(file, text)| (file, starts_of_methods(text))).collect();
    let mut calls = BTreeMap::<String, BTreeSet<usize>>::new();
    if marked_at.values().all(Vec::is_empty) {
        return Ok(calls);
    }
    let mut marked = Sources::new();
    for (file, text) in sources {
        let mut edits = Edits::default();
        for start in &marked_at[file] {
            edits.insert(*start, &mark);
        }
        marked.insert(file.clone(), edits.apply(text));
    }
    let mut listing = Listing::of_solution(kata, &marked, Goal::Messages, false);
    listing.files.entry(listing.root.clone()).or_default().insert_str(0, REPORT_CALLS);

    let folder = workshop.cache.scratch()?;
    if let Some(user) = workshop.user {
        platform::give(folder.path(), user).writing(folder.path())?;
    }
    let outcome = workshop.compile(&listing, Goal::Messages, folder.path(), workshop.user, STUDENT_CPU)?;
    let Outcome::Rejected(errors) = outcome else { return Ok(calls) };
    for error in errors.iter().filter(|error| error.message.ends_with(NOTE)) {
        let file = &error.shown.file_name;
        let Some(starts) = marked_at.get(file) else { continue };
        let mut end = error.shown.byte_end - if *file == listing.root { REPORT_CALLS.len() } else { 0 };
        for start in starts {
            if *start < end {
                end -= mark.len();
            }
        }
        calls.entry(file.clone()).or_default().insert(end);
    }
    Ok(calls)
}

fn starts_of_methods(text: &str) -> Vec<usize> {
    let methods = syntax::parse(text).descendants().filter(is_declared_method);
    methods.map(|method| syntax::span(method.text_range()).start).collect()
}

/// A method of a type or of a trait. One that implements a trait can't be deprecated by itself.
fn is_declared_method(node: &SyntaxNode) -> bool {
    if node.kind() != SyntaxKind::FN || syntax::in_test_code(node) {
        return false;
    }
    let Some(owner) = node.ancestors().nth(2) else { return false };
    owner.kind() == SyntaxKind::TRAIT || ast::Impl::cast(owner).is_some_and(|block| block.trait_().is_none())
}
