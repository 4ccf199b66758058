//! Where the work is inside a test, the student's own copy of it runs. It must still check what it was given to check.

use super::parts::Judge;
use crate::build::BuiltTest;
use crate::result::{Failure, Remark};
use crate::syntax;
use ra_ap_syntax::{SyntaxKind, SyntaxNode};

/// Among the lines that a test must keep, this stands for one more assertion of any kind.
pub(crate) const ANY_ASSERTION: &str = "assert";
/// A test may expect a panic only if this is among them.
pub(crate) const SHOULD_PANIC: &str = "#[should_panic]";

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
        let pieces: Vec<String> = own.descendants().map(|node| without_layout(&node)).collect();
        let mut lines = kept.iter().filter(|line| ![ANY_ASSERTION, SHOULD_PANIC].contains(&line.as_str()));
        let assertions = kept.iter().filter(|line| line.starts_with(ANY_ASSERTION)).count();
        let reason =
            if let Some(line) = lines.find(|line| !pieces.contains(&without_layout(&syntax::parse(line)))) {
                format!("Your test must still have `{line}`.")
            } else if assertions_in(&own).len() < assertions {
                format!("Your test must have {}.", crate::text::counted(assertions, "assertion"))
            } else if expects_a_panic(&own) && !kept.iter().any(|line| line == SHOULD_PANIC) {
                "This test must pass without a panic, so take `#[should_panic]` away.".to_owned()
            } else {
                return None;
            };
        let place = self.submission.place_at(&test.file, text, syntax::start_of(&own), 1);
        let failure = Failure::new(reason)
            .helped("Fix the code around what the test checks. `kata reset` brings the test back.");
        Some(Failure { remarks: vec![Remark::at(place, "in this test")], ..failure })
    }
}
