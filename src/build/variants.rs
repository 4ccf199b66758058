//! Builds many variants of a student's functions into one program, so that trying each needs no build of its own.
//!
//! Each variant is a function of its own. So the compiler finds the errors of all of them in one call, and one that does
//! not compile can be dropped alone:
//!
//! ```text
//! fn double(x: i32) -> i32 { if is_chosen(0) { return variant_0(x); } x * 3 }
//! fn variant_0(x: i32) -> i32 { x * 2 }
//! ```

use super::isolate::Attempt;
use crate::compiler::generated::Generated;
use crate::compiler::{Diagnostic, Outcome};
use crate::error::Result;
use crate::repair::draft::Draft;
use crate::syntax::{self, Body, Edits, span};
use ra_ap_syntax::ast::{self, HasLoopBody};
use ra_ap_syntax::{AstNode, SyntaxNode};
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

const MODULE: &str = "__kata_variants";
const MODULE_TEXT: &str = include_str!("../../templates/variants.rs");
const START: &str = "/*__kata variant ";
const END: &str = "/*__kata end*/";
/// An edit may well divide by zero, which a run then shows.
const ALLOWED: &str = "#[allow(warnings, arithmetic_overflow, unconditional_panic)]";
/// Two rounds are usual. An error in a macro hides the others, and takes one more.
const MOST_ROUNDS: usize = 4;

/// Another body for one function.
#[derive(Clone)]
pub(crate) struct Variant<'a> {
    pub of: &'a Body,
    /// With its braces.
    pub text: String,
}

/// The variants of one build. A variant's number is its place in the list. An ordinary build has none.
#[derive(Default)]
pub(crate) struct Variants<'a> {
    all: &'a [Variant<'a>],
    /// The functions whose steps are counted. They include those that have variants.
    counted: Vec<&'a Body>,
    /// The ids of the checks that will be run. A package's other tests need not be built.
    pub checks: Option<&'a BTreeSet<String>>,
    /// The variants that do not compile.
    dropped: RefCell<BTreeSet<usize>>,
    has_met_a_limit: Cell<bool>,
}

impl<'a> Variants<'a> {
    pub fn new(all: &'a [Variant<'a>], bodies: impl IntoIterator<Item = &'a Body>) -> Variants<'a> {
        let mut counted = Vec::new();
        for body in bodies {
            if !counted.contains(&body) {
                counted.push(body);
            }
        }
        Variants { all, counted, ..Variants::default() }
    }

    /// The numbers of the variants that compile.
    pub fn kept(&self) -> Vec<usize> {
        let dropped = self.dropped.borrow();
        (0..self.all.len()).filter(|number| !dropped.contains(number)).collect()
    }

    /// Whether the variants were too much for the compiler. None is then kept, though some may be right.
    pub fn has_met_a_limit(&self) -> bool {
        self.has_met_a_limit.get()
    }

    /// Compiles the generated code with the variants in it, and drops those that the compiler rejects.
    pub(super) fn attempt(
        &self,
        draft: &Draft,
        crate_roots: &[&str],
        generate: impl Fn() -> Generated,
        compile: impl Fn(&Generated) -> Result<Outcome>,
    ) -> Result<Attempt> {
        let mut round = 1;
        loop {
            let mut code = generate();
            if !self.all.is_empty() {
                self.add_to(&mut code, draft, crate_roots);
            }
            let outcome = compile(&code)?;
            let has_broken = matches!(outcome, Outcome::Broke { .. }) && !self.kept().is_empty();
            let has_dropped =
                matches!(&outcome, Outcome::Rejected(errors) if self.drop_blamed(&code, errors));
            if !has_dropped && !has_broken {
                return Ok(Attempt { code, outcome });
            }
            round += 1;
            if has_broken || round > MOST_ROUNDS {
                self.has_met_a_limit.set(true);
                self.dropped.borrow_mut().extend(0..self.all.len());
            }
        }
    }

    fn add_to(&self, code: &mut Generated, draft: &Draft, crate_roots: &[&str]) {
        for root in crate_roots {
            code.append(root, format!("#[allow(warnings)] mod {MODULE} {{\n{MODULE_TEXT}}}"), None);
        }
        for body in &self.counted {
            let text_now = draft.working.get(&body.file).and_then(|text| text.get(body.range()));
            let is_still_there = text_now == Some(&body.text);
            if !is_still_there {
                continue;
            }
            let mut opening = format!("let __kata_call = crate::{MODULE}::Call::begin();");
            for number in self.kept().into_iter().filter(|number| self.all[*number].of == *body) {
                let name = format!("__kata_variant_{number}");
                let call = format!(
                    "if crate::{MODULE}::is_chosen({number}) {{ return {}; }}",
                    body.header.call(&name)
                );
                opening += &marked(number, &call);
                let copy = body.header.definition(&name, &with_steps(&self.all[number].text));
                code.insert(&body.file, body.header.item_end, &marked(number, &format!("{ALLOWED} {copy}")));
            }
            code.insert(&body.file, body.offset + 1, &opening);
            for offset in loop_starts(&body.text) {
                code.insert(&body.file, body.offset + offset, &step());
            }
        }
    }

    /// False if no error is in a variant.
    fn drop_blamed(&self, code: &Generated, errors: &[Diagnostic]) -> bool {
        if self.all.is_empty() {
            return false;
        }
        let texts = code.texts();
        let mut dropped = self.dropped.borrow_mut();
        let before = dropped.len();
        for location in errors.iter().flat_map(|error| [&error.blamed, &error.shown]) {
            dropped.extend(texts.get(&location.file).and_then(|text| variant_at(text, location.range.start)));
        }
        dropped.len() > before
    }
}

/// Code between the marks by which [`variant_at`] knows whose it is.
fn marked(number: usize, code: &str) -> String {
    format!("{START}{number}*/ {code} {END}\n")
}

fn with_steps(body: &str) -> String {
    let mut edits = Edits::default();
    for offset in loop_starts(body) {
        edits.insert(offset, &step());
    }
    edits.apply(body)
}

fn step() -> String {
    format!("crate::{MODULE}::step();")
}

/// The offset after the opening brace of each loop in a body.
fn loop_starts(body: &str) -> Vec<usize> {
    const HEADER: &str = "fn f()";
    // Most bodies have no loop, and parsing each variant takes time.
    if !["for", "while", "loop"].iter().any(|word| body.contains(word)) {
        return Vec::new();
    }
    let start_of_body = |node: SyntaxNode| {
        let block = match ast::Expr::cast(node)? {
            ast::Expr::ForExpr(repeat) => repeat.loop_body(),
            ast::Expr::WhileExpr(repeat) => repeat.loop_body(),
            ast::Expr::LoopExpr(repeat) => repeat.loop_body(),
            _ => None,
        };
        Some(span(block?.stmt_list()?.l_curly_token()?.text_range()).end - HEADER.len())
    };
    syntax::parse(&format!("{HEADER}{body}")).descendants().filter_map(start_of_body).collect()
}

/// The number of the variant that holds this offset of a generated file.
fn variant_at(text: &str, offset: usize) -> Option<usize> {
    let (_, inside) = text.get(..offset)?.rsplit_once(START)?;
    if inside.contains(END) {
        return None;
    }
    inside.split_once("*/")?.0.parse().ok()
}
