//! Chooses the compiler's warnings that are about a function as the student wrote it.
//!
//! The compiler sees the draft and the glue. A warning that only our own changes caused would be false advice.

use crate::compiler::{Location, Warning};
use crate::explain::explainer::Explainer;
use crate::result::{Remark, RemarkKind};
use crate::syntax::{self, span};
use ra_ap_syntax::{AstNode, SyntaxKind, ast};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

const MOST_WARNINGS: usize = 60;
/// These are about looks, so they come after the warnings that may point at a bug.
const STYLE_LINTS: [&str; 6] = [
    "unused_parens",
    "unused_braces",
    "non_snake_case",
    "non_upper_case_globals",
    "redundant_semicolons",
    "while_true",
];
/// These say that a name is not used, which a line that we took out may have done.
const UNUSED_NAME_LINTS: [&str; 4] =
    ["unused_variables", "unused_assignments", "unused_mut", "unused_macros"];
/// Advice with one of these silences a warning, and leaves the bug.
const SILENCING: [&str; 4] = ["underscore", "`_", "let _", "ignoring the field"];

/// The warnings in the student's functions, in an order that does not depend on the compiler's.
pub(super) fn of_student(explainer: &Explainer, warnings: &[Warning]) -> Vec<Remark> {
    let mut ordered = BTreeMap::new();
    for warning in warnings {
        let Some(location) = explainer.code.written(&warning.diagnostic.shown) else { continue };
        let is_style = STYLE_LINTS.contains(&warning.lint.as_str());
        let key = (is_style, location.file.clone(), location.range.start, &warning.diagnostic.message);
        ordered.insert(key, (warning, location));
    }
    let mut remarks = Vec::new();
    for (warning, location) in ordered.into_values().take(MOST_WARNINGS) {
        let Some(function) = WrittenFunction::at(explainer, &location) else { continue };
        if function.may_have_caused(warning, &location) {
            continue;
        }
        let mut remark = explainer.remark(&warning.diagnostic);
        remark.kind = RemarkKind::Warning;
        remark.message.insert_str(0, "warning: ");
        let is_useful = |text: &String| !SILENCING.iter().any(|words| text.contains(words));
        remark.notes.retain(is_useful);
        remark.help.retain(is_useful);
        remarks.push(remark);
    }
    remarks
}

/// One of the student's functions, as it was written and as it was compiled.
pub(crate) struct WrittenFunction<'a> {
    pub node: ast::Fn,
    /// The text of its file, as the compiler got it.
    compiled: &'a str,
    changes: Vec<ChangedLine<'a>>,
}

/// A line that the grader has repaired, or has taken something out of.
struct ChangedLine<'a> {
    number: usize,
    written: &'a str,
    compiled: &'a str,
}

impl<'a> WrittenFunction<'a> {
    /// The function around the place. `None` if it is not the student's, is not finished, or may lack an item.
    pub fn at(explainer: &Explainer<'a>, location: &Location) -> Option<WrittenFunction<'a>> {
        let draft = explainer.draft;
        let file = &location.file;
        if !draft.repaired.contains_key(file) {
            return None;
        }
        // Without its `use` line, a constant in a pattern would be an unused variable.
        let mut taken_out = draft.rejected.iter().map(|rejected| &rejected.unit);
        if taken_out.any(|unit| unit.file == *file && !unit.is_body() && !unit.is_test) {
            return None;
        }
        let compiled = draft.working.get(file)?;
        let mut functions = syntax::outermost(&syntax::parse(compiled), &[SyntaxKind::FN]);
        let node =
            ast::Fn::cast(functions.find(|it| span(it.text_range()).contains(&location.range.start))?)?;
        if syntax::is_unfinished(&node) {
            return None;
        }
        let lines = syntax::lines_of(compiled, node.syntax());
        let changes = changed_lines(explainer.submission.sources.get(file)?, compiled, lines);
        Some(WrittenFunction { node, compiled, changes })
    }

    pub fn is_as_written(&self) -> bool {
        self.changes.is_empty()
    }

    /// Whether our changes to the function may be the reason for the warning.
    fn may_have_caused(&self, warning: &Warning, location: &Location) -> bool {
        let line = syntax::line_of(self.compiled, location.range.start);
        if self.changes.iter().any(|change| change.number == line) {
            return true;
        }
        if !UNUSED_NAME_LINTS.contains(&warning.lint.as_str()) {
            return false;
        }
        // "variable does not need to be mutable" marks the name, and the other messages quote it.
        let quoted = warning.diagnostic.message.split('`').nth(1);
        let marked =
            self.compiled.get(location.range.clone()).and_then(|code| syntax::split_into_words(code).last());
        let Some(name) = quoted.or(marked) else { return false };
        self.changes.iter().any(|change| change.has_lost(name))
    }
}

impl ChangedLine<'_> {
    fn has_lost(&self, name: &str) -> bool {
        let count = |line: &str| syntax::split_into_words(line).filter(|word| *word == name).count();
        count(self.compiled) < count(self.written)
    }
}

fn changed_lines<'a>(
    written: &'a str,
    compiled: &'a str,
    lines: RangeInclusive<usize>,
) -> Vec<ChangedLine<'a>> {
    let mut changes = Vec::new();
    for (index, (written, compiled)) in written.lines().zip(compiled.lines()).enumerate() {
        let number = index + 1;
        if lines.contains(&number) && written != compiled {
            changes.push(ChangedLine { number, written, compiled });
        }
    }
    changes
}
