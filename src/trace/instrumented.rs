//! The files of a build, with code added to the student's own so that they make notes while they run.
//!
//! Every line keeps its number.

use super::additions::{Additions, Risk};
use super::rows::Site;
use super::steps::{self, Steps};
use super::{prints, variables};
use crate::syntax::{self, Sources, span};
use ra_ap_syntax::AstNode;
use ra_ap_syntax::ast::{self, HasLoopBody};
use std::collections::BTreeMap;

const TRACER: &str = include_str!("../../runtime/tracer.rs");
/// A loop that only prints are wanted of is taken for endless after this many passes.
const MOST_PASSES: usize = 10_000_000;

/// What the notes tell.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Detail {
    Prints,
    /// Prints, steps and values.
    Steps,
    /// The same for a call that is known not to end, so that only its start is of use.
    FirstSteps,
    /// The arguments and the answer of each call that a test makes itself.
    OuterCalls,
    /// The calls that are made deep in a recursion.
    DeepCalls,
}

impl Detail {
    /// The program is stopped when one call has made this many bytes of notes.
    pub fn most_bytes(self) -> usize {
        match self {
            Detail::Prints | Detail::OuterCalls => 64 << 10,
            Detail::Steps => 4 << 20,
            Detail::FirstSteps | Detail::DeepCalls => 32 << 10,
        }
    }

    /// The fewest and the most calls that are under way while notes are made.
    fn depths(self) -> (u32, u32) {
        match self {
            Detail::OuterCalls => (1, 1),
            Detail::DeepCalls => (300, u32::MAX),
            Detail::Prints | Detail::Steps | Detail::FirstSteps => (0, u32::MAX),
        }
    }
}

/// One of the student's files.
pub(crate) struct OwnFile {
    pub name: String,
    /// The lines after this many are glue.
    pub lines: usize,
    /// The functions whose prints are removed for grading.
    pub silenced: Vec<String>,
    /// The functions whose steps are not wanted.
    pub untraced: Vec<String>,
}

pub(crate) struct Instrumented {
    files: BTreeMap<String, Additions>,
    /// The places that the notes name by number.
    pub sites: Vec<Site>,
}

impl Instrumented {
    /// `roots` are the root files of the crates that have the student's code.
    pub fn of(sources: Sources, own_files: &[OwnFile], roots: &[&str], detail: Detail) -> Instrumented {
        let mut instrumented = Instrumented { files: BTreeMap::new(), sites: Vec::new() };
        for (name, mut text) in sources {
            let own = own_files.iter().find(|own| own.name == name);
            if let Some(own) = own {
                text = prints::redirected(&text, &own.silenced);
            }
            let mut additions = Additions::to(text.clone());
            if let Some(own) = own {
                instrumented.add_notes(&mut additions, own, &text, detail);
            }
            if roots.contains(&name.as_str()) {
                additions.add(text.len(), tracer(detail), 0..0, Risk::Small);
            }
            instrumented.files.insert(name, additions);
        }
        instrumented
    }

    pub fn texts(&self) -> Sources {
        self.files.iter().map(|(name, additions)| (name.clone(), additions.text())).collect()
    }

    /// Gives up the additions that likely cause errors at these offsets of each file. False if there are none.
    pub fn give_up_causes(&mut self, errors: &BTreeMap<String, Vec<usize>>) -> bool {
        let mut has_changed = false;
        for (name, offsets) in errors {
            if let Some(additions) = self.files.get_mut(name) {
                has_changed |= additions.give_up_causes(offsets);
            }
        }
        has_changed
    }

    fn add_notes(&mut self, additions: &mut Additions, own: &OwnFile, text: &str, detail: Detail) {
        for function in syntax::parse(text).descendants().filter_map(ast::Fn::cast) {
            let is_glue = syntax::line_of(text, syntax::start_of(function.syntax())) > own.lines;
            if is_glue {
                mark_new_call(additions, &function);
            } else if function.const_token().is_some()
                || function.async_token().is_some()
                || (detail == Detail::OuterCalls && syntax::in_test_code(function.syntax()))
            {
                continue;
            } else if detail == Detail::Prints {
                count_passes(additions, &function);
            } else if !own.untraced.contains(&variables::function_name(function.syntax())) {
                let sites = &mut self.sites;
                let mut steps =
                    Steps { file: &own.name, text, additions, sites, scope: Vec::new(), result_type: None };
                match detail {
                    Detail::OuterCalls | Detail::DeepCalls => steps.call_and_result(&function),
                    _ => steps.function(&function),
                };
            }
        }
    }
}

fn tracer(detail: Detail) -> String {
    let limits = format!(
        "const MOST_BYTES: usize = {}; const MOST_PASSES: usize = {MOST_PASSES}; const DEPTHS: (usize, usize) = {:?};",
        detail.most_bytes(),
        detail.depths()
    );
    format!("\npub mod __trace {{ {limits}\n{TRACER}}}\n")
}

/// If the grader makes its calls through this function of the glue, each of them starts the notes afresh.
fn mark_new_call(additions: &mut Additions, function: &ast::Fn) {
    if !variables::function_name(function.syntax()).starts_with("__call_") {
        return;
    }
    if let Some(start) = function.body().as_ref().and_then(steps::inside) {
        additions.add(start, "crate::__trace::begin();".to_owned(), 0..0, Risk::Small);
    }
}

fn count_passes(additions: &mut Additions, function: &ast::Fn) {
    for expression in function.syntax().descendants().filter_map(ast::Expr::cast) {
        let body = match &expression {
            ast::Expr::ForExpr(each) => each.loop_body(),
            ast::Expr::WhileExpr(repeat) => repeat.loop_body(),
            ast::Expr::LoopExpr(repeat) => repeat.loop_body(),
            _ => None,
        };
        if let Some(start) = body.as_ref().and_then(steps::inside) {
            let affects = span(expression.syntax().text_range());
            additions.add(start, "crate::__trace::count_pass();".to_owned(), affects, Risk::Small);
        }
    }
}
