//! Where the work is inside a test, the student's own copy of it runs. It must still check what it was given to check.

use super::parts::Judge;
use crate::build::BuiltTest;
use crate::result::{Failure, Remark};
use crate::syntax;
use ra_ap_syntax::{SyntaxKind, SyntaxNode, SyntaxToken};

/// Among the lines that a test must keep, this stands for one more assertion of any kind.
pub(crate) const ANY_ASSERTION: &str = "assert";
/// A test may expect a panic only if this is among them.
pub(crate) const SHOULD_PANIC: &str = "#[should_panic]";

/// A test may leave out what it must keep, by an `if`, a loop or a `return`, only if this is among them.
pub(crate) const MAY_BRANCH: &str = "if";
const MARKERS: [&str; 3] = [ANY_ASSERTION, SHOULD_PANIC, MAY_BRANCH];

/// Whether this piece of the test runs whenever the test passes: it is in plain blocks only, and nothing leaves before it.
pub(crate) fn always_runs(piece: &SyntaxNode, test: &SyntaxNode) -> bool {
    use SyntaxKind::{BLOCK_EXPR, EXPR_STMT, MACRO_EXPR, STMT_LIST};
    let around = Vec::from_iter(piece.ancestors().skip(1).take_while(|node| node != test));
    let is_plain = |node: &SyntaxNode| {
        let is_switched =
            node.children().any(|it| it.kind() == SyntaxKind::ATTR && it.to_string().contains("cfg"));
        let is_later_or_left = node.kind() == BLOCK_EXPR
            && node.first_token().is_some_and(|it| !["{", "unsafe"].contains(&it.text()));
        [BLOCK_EXPR, STMT_LIST, EXPR_STMT, MACRO_EXPR].contains(&node.kind())
            && !is_switched
            && !is_later_or_left
    };
    let is_before = |token: &SyntaxToken| token.text_range().start() < piece.text_range().start();
    let is_own = |token: &SyntaxToken| {
        let mut owners = token
            .parent_ancestors()
            .filter(|it| matches!(it.kind(), SyntaxKind::FN | SyntaxKind::CLOSURE_EXPR));
        owners.next().as_ref() == Some(test)
    };
    let leaves =
        syntax::tokens(test).take_while(is_before).any(|token| token.text() == "return" && is_own(&token));
    around.iter().all(is_plain) && !leaves
}

/// The calls of `assert!`, `assert_eq!` and their like.
pub(crate) fn assertions_in(test: &SyntaxNode) -> Vec<SyntaxNode> {
    let calls = test.descendants().filter(|node| node.kind() == SyntaxKind::MACRO_CALL);
    calls
        .filter(|call| syntax::words(call).first().is_some_and(|name| name.contains(ANY_ASSERTION)))
        .collect()
}

pub(crate) fn expects_a_panic(test: &SyntaxNode) -> bool {
    syntax::attributes(test).any(|(_, text)| text.starts_with(SHOULD_PANIC.trim_end_matches(']')))
}

/// The code without what rustfmt may add or take away.
pub(crate) fn without_layout(code: &SyntaxNode) -> String {
    syntax::words(code).into_iter().filter(|word| word != "," && word != ";").collect()
}

impl Judge<'_> {
    /// Why the student's copy of the test does not count, if it is theirs and does not.
    pub(super) fn weakened_test(&self, test: &BuiltTest) -> Option<Failure> {
        let kept = self.kata.package()?.tests_to_finish.get(&test.id)?;
        let text = self.built.draft.repaired.get(&test.file)?;
        let is_it = |node: &SyntaxNode| {
            syntax::is_test_function(node) && syntax::lines_of(text, node).contains(&test.line)
        };
        let Some(own) = syntax::parse(text).descendants().find(is_it) else {
            return Some(Failure::new("This test must stay a function with `#[test]`."));
        };
        let may_branch = kept.iter().any(|line| line == MAY_BRANCH);
        let runs = |piece: &SyntaxNode| may_branch || always_runs(piece, &own);
        let pieces: Vec<String> = own.descendants().filter(runs).map(|node| without_layout(&node)).collect();
        let mut lines = kept.iter().filter(|line| !MARKERS.contains(&line.as_str()));
        let assertions = kept.iter().filter(|line| line.starts_with(ANY_ASSERTION)).count();
        let reason = if let Some(line) =
            lines.find(|line| !pieces.contains(&without_layout(&syntax::parse(line))))
        {
            format!("Your test must still have `{line}`, and must always run it.")
        } else if assertions_in(&own).into_iter().filter(runs).count() < assertions {
            format!("Your test must always run {}.", crate::text::counted(assertions, "assertion"))
        } else if expects_a_panic(&own) && !kept.iter().any(|line| line == SHOULD_PANIC) {
            "This test must pass without a panic, so take `#[should_panic]` away.".to_owned()
        } else if syntax::words(&syntax::parse(text)).concat().contains("macro_rules!assert") {
            "This test must use the usual assertions, so take your own macro of that name away.".to_owned()
        } else {
            return None;
        };
        let place = self.submission.place_at(&test.file, text, syntax::start_of(&own), 1);
        let failure = Failure::new(reason)
            .helped("Fix the code around what the test checks. `kata reset` brings the test back.");
        Some(Failure { remarks: vec![Remark::at(place, "in this test")], ..failure })
    }
}
