//! Asks the compiler which calls go to methods that the student has defined.
//!
//! `ticket.insert(7)` and `list.insert(0, 7)` look alike, and only types tell them apart. So the student's methods
//! are marked as deprecated in a copy of the code, and the compiler then reports each call of one.

use super::probe_source::ProbeSource;
use crate::build::Inputs;
use crate::compiler::{Goal, Outcome};
use crate::error::Result;
use crate::repair::draft::Draft;
use crate::syntax;
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, ast};
use std::collections::{BTreeMap, BTreeSet};

const NOTE: &str = "a method of the student";
const REPORT_CALLS: &str = "#![deny(deprecated)]";

/// By file, the offset at which the method's name ends in each call.
pub(crate) fn calls_to_own_methods(
    inputs: Inputs,
    draft: &Draft,
) -> Result<BTreeMap<String, BTreeSet<usize>>> {
    let mut calls = BTreeMap::<String, BTreeSet<usize>>::new();
    if draft.working.values().all(|text| starts_of_methods(text).is_empty()) {
        return Ok(calls);
    }
    let mut source = ProbeSource::of_draft(inputs.kata, draft, Goal::ErrorsOnly);
    source.code.insert(&source.root, 0, REPORT_CALLS);
    for (file, text) in &draft.working {
        for start in starts_of_methods(text) {
            source.code.insert(file, start, &format!("#[deprecated = {NOTE:?}] "));
        }
    }
    let (folder, files) = (inputs.folder(None)?, source.code.texts());
    let job = inputs.job(&files, &source.root, Goal::ErrorsOnly, folder.path());
    let Outcome::Rejected(errors) = inputs.builder.compile(&job)? else { return Ok(calls) };
    for error in errors.iter().filter(|error| error.message.ends_with(NOTE)) {
        if let Some(call) = source.code.written(&error.shown) {
            calls.entry(call.file).or_default().insert(call.range.end);
        }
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
