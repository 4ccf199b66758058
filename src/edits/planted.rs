//! Undoes the bugs that were planted in a function.

use crate::course::plan::BugPlan;
use crate::rules;
use crate::syntax::{self, Edits, span};
use ra_ap_syntax::{SyntaxKind, SyntaxNode};

/// The text of a file, with these bugs of its function undone. `None` if the kata gives no fix for one of them.
pub(crate) fn without_bugs(file: &str, function: &str, bugs: &[&BugPlan]) -> Option<String> {
    let mut text = file.to_owned();
    for BugPlan { bug, fix } in bugs {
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
