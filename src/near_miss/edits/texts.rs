//! The edits of a string in the code that could turn a nearly right answer into the right one.

use super::small::{SmallEdit, Sort};
use crate::syntax::body::Body;
use crate::syntax::{self, span};
use ra_ap_syntax::SyntaxKind;
use similar::DiffTag;

/// One difference between two texts, with the characters on each side of it in the wrong one.
struct Difference {
    before: String,
    wrong: String,
    right: String,
    after: String,
}

/// `expected` and `got` are written as Rust writes a string, so their escapes are those of the code.
pub(crate) fn text_edits(body: &Body, expected: &str, got: &str) -> Vec<SmallEdit> {
    let differences = differences(expected, got);
    let mut edits = Vec::new();
    for string in
        syntax::tokens(&syntax::parse(&body.text)).filter(|token| token.kind() == SyntaxKind::STRING)
    {
        let old = string.text();
        let new = differences.iter().fold(old.to_owned(), |text, difference| difference.undone_in(&text));
        if new != old {
            let range = span(string.text_range());
            let range = body.offset + range.start..body.offset + range.end;
            edits.push(SmallEdit { sort: Sort::Token, range, replacement: new });
        }
    }
    edits
}

fn differences(expected: &str, got: &str) -> Vec<Difference> {
    const AROUND: usize = 3;
    // Each character is a piece.
    let [expected, got] = [expected, got].map(|text| Vec::from_iter(text.matches(|_: char| true)));
    let mut differences = Vec::new();
    for step in crate::text::diff(&got, &expected) {
        let (tag, wrong, right) = step.as_tag_tuple();
        if tag != DiffTag::Equal {
            differences.push(Difference {
                before: got[wrong.start.saturating_sub(AROUND)..wrong.start].concat(),
                after: got[wrong.end..].iter().take(AROUND).copied().collect(),
                wrong: got[wrong].concat(),
                right: expected[right].concat(),
            });
        }
    }
    differences
}

impl Difference {
    /// A `{}` or the string's end may stand on one side of the difference, so one side that fits is enough.
    fn undone_in(&self, string: &str) -> String {
        let Difference { before, wrong, right, after } = self;
        for (before, after) in [(&before[..], &after[..]), (before, ""), ("", after)] {
            let old = format!("{before}{wrong}{after}");
            if old.len() > 1 && string.contains(&old) {
                return string.replacen(&old, &format!("{before}{right}{after}"), 1);
            }
        }
        string.to_owned()
    }
}
