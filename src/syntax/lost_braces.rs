//! Finds the functions that have lost a bracket, by how their lines are indented. It finds methods too.

use super::balance::{Unparsable, unparsable};
use super::edit::blank;
use super::tree::parses;
use std::ops::Range;

/// The lines at a function's own indentation that are still its header.
const HEADER_GOES_ON: [&str; 4] = [")", "{", "where", ">"];

/// A function whose brackets do not pair up.
pub(crate) struct BrokenFunction {
    pub error: Unparsable,
    pub name_offset: usize,
    /// All between its braces.
    pub body: Range<usize>,
}

/// Empties the broken bodies, if that makes the whole file pair up. Otherwise it changes nothing.
pub(crate) fn empty_broken_bodies(text: &mut String) -> Vec<BrokenFunction> {
    let pairs_up = |text: &str| unparsable(text, 0..text.len()).is_none();
    if pairs_up(text) {
        return Vec::new();
    }
    let mut emptied = text.clone();
    let mut found: Vec<BrokenFunction> = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let is_inside_known = found.last().is_some_and(|known| start < known.body.end);
        if !is_inside_known && let Some(function) = broken_function(text, start, line) {
            blank(&mut emptied, function.body.start..function.error.range.end);
            emptied.replace_range(function.body.end..function.body.end + 1, "}");
            found.push(function);
        }
        start += line.len();
    }
    if !pairs_up(&emptied) {
        return Vec::new();
    }
    *text = emptied;
    found
}

fn broken_function(text: &str, start: usize, header: &str) -> Option<BrokenFunction> {
    let (before, _) = header.split_once("fn ")?;
    if !before.chars().all(|c| c.is_alphabetic() || c.is_whitespace() || "()".contains(c)) {
        return None;
    }
    let end = start + length(&text[start..]);
    let error = unparsable(text, start..end)?;
    let opening = start + text[start..end].find('{')? + 1;
    let is_own_brace = parses(&format!("{}}}", &text[start..opening]));
    // The closing brace takes the place of the function's last byte, whatever that was.
    (is_own_brace && opening < end).then(|| BrokenFunction {
        error,
        name_offset: start + before.len() + 3,
        body: opening..end - 1,
    })
}

/// How long the function at the start of the text is: up to its own `}`, or to what is indented no deeper than it.
fn length(text: &str) -> usize {
    let indentation = |line: &str| line.len() - line.trim_start().len();
    let mut lines = text.split_inclusive('\n');
    let header = lines.next().unwrap_or_default();
    let mut length = header.len();
    for line in lines {
        let code = line.trim();
        let is_header = HEADER_GOES_ON.iter().any(|start| code.starts_with(start));
        if !code.is_empty() && !is_header && indentation(line) <= indentation(header) {
            if code.starts_with('}') && indentation(line) == indentation(header) {
                length += line.len();
            }
            break;
        }
        length += line.len();
    }
    text[..length].trim_end().len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::{parse, words};

    #[test]
    fn only_the_method_that_lost_a_bracket_is_emptied() {
        let whole = "impl A {\n    fn a() {\n        if x {\n            f(1)\n        }\n    }\n\n    fn b() { 2 }\n}\n";
        for (old, new) in [("        }\n", ""), ("f(1)", "f(1"), ("    }\n\n", "\n"), ("x {", "x")] {
            let mut text = whole.replace(old, new);
            assert_eq!(empty_broken_bodies(&mut text).len(), 1, "{old}");
            assert_eq!(words(&parse(&text)).concat(), "implA{fna(){}fnb(){2}}");
        }
        assert!(empty_broken_bodies(&mut whole.replace("a() {", "a()")).is_empty());
    }
}
