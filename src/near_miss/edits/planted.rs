//! Undoes the bugs that were planted in a function.

use crate::course::PlantedBug;
use crate::rules;
use crate::syntax::{self, Edits, span};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode};

/// The share of its characters that a changed line must have in common with the skeleton's.
const LEAST_LIKENESS: f64 = 0.5;

/// The text of a file, with these bugs of its function undone. `None` if the kata gives no fix for one of them.
pub(crate) fn without_bugs(file: &str, function: &str, bugs: &[&PlantedBug]) -> Option<String> {
    let mut text = file.to_owned();
    for bug in bugs {
        let fix = &bug.fix;
        let found = rules::find_bug(bug, &syntax::function(&syntax::parse(&text), function)?)?;
        let mut edits = Edits::default();
        match fix {
            Some(fix) => edits.replace(found.range, fix),
            None if bug.inside_loop => end_loop_before(&found.node, &mut edits)?,
            None => return None,
        }
        text = edits.apply(&text);
    }
    Some(text)
}

/// The line of a planted bug that the student has changed, but not to the kata's own fix. It may be right or wrong.
pub(crate) struct ChangedLine {
    /// From 0.
    number: usize,
    /// The skeleton's line, with the fix.
    fixed: String,
}

impl ChangedLine {
    /// The function's line that is most like the skeleton's. `None` if that has the kata's fix, or if none is like it.
    pub fn of(file: &str, function: &str, skeleton: &str, bug: &PlantedBug) -> Option<ChangedLine> {
        bug.fix.as_ref()?;
        let planted = rules::find_bug(bug, &syntax::function(&syntax::parse(skeleton), function)?)?;
        let in_skeleton = syntax::line_of(skeleton, planted.range.start) - 1;
        let buggy = squeezed(skeleton.lines().nth(in_skeleton)?);
        let fixed = without_bugs(skeleton, function, &[bug])?.lines().nth(in_skeleton)?.to_owned();

        let body = span(syntax::function(&syntax::parse(file), function)?.body()?.syntax().text_range());
        let lines = file.lines().enumerate().take(syntax::line_of(file, body.end));
        let inside = lines.skip(syntax::line_of(file, body.start));
        let likeness = |line: &str| strsim::normalized_levenshtein(&squeezed(line), &buggy);
        let (number, line) = inside.max_by(|(_, a), (_, b)| likeness(a).total_cmp(&likeness(b)))?;
        if likeness(line) < LEAST_LIKENESS || squeezed(line) == squeezed(&fixed) {
            return None;
        }
        Some(ChangedLine { number, fixed })
    }

    /// The file with the fixed line in place of the student's.
    pub fn restored_in(&self, file: &str) -> String {
        let mut lines: Vec<&str> = file.lines().collect();
        lines[self.number] = &self.fixed;
        lines.join("\n")
    }
}

/// A line's code, without spaces and comments.
fn squeezed(line: &str) -> String {
    line.split("//").next().unwrap_or_default().split_whitespace().collect()
}

/// Moves the loop's closing brace up, past the statement that holds the node and the `let`s just before it.
fn end_loop_before(node: &SyntaxNode, edits: &mut Edits) -> Option<()> {
    let is_in_loop_body =
        |statement: &SyntaxNode| statement.ancestors().nth(3).is_some_and(|it| rules::is_loop(&it));
    let mut first = node.ancestors().find(|outer| is_statement(outer) && is_in_loop_body(outer))?;
    while let Some(earlier) = first.prev_sibling().filter(|earlier| earlier.kind() == SyntaxKind::LET_STMT) {
        first = earlier;
    }
    edits.insert(span(first.text_range()).start, "}");
    edits.replace(span(first.parent()?.last_token()?.text_range()), "");
    Some(())
}

fn is_statement(node: &SyntaxNode) -> bool {
    node.parent().is_some_and(|parent| parent.kind() == SyntaxKind::STMT_LIST)
}
