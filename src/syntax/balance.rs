//! What the tokens alone can tell: how deep code nests, and which item has lost a bracket.

use super::bracket_step;
use ra_ap_parser::LexedStr;
use ra_ap_syntax::{Edition, SyntaxKind, T};
use std::ops::Range;

/// How many stretches one item may seem to be, as a module that is not indented does.
const LONGEST_ITEM: usize = 40;

fn lex(text: &str) -> (Vec<(SyntaxKind, usize)>, Option<usize>) {
    let lexed = LexedStr::new(Edition::Edition2024, text);
    let tokens = (0..lexed.len()).map(|index| (lexed.kind(index), lexed.text_start(index)));
    let unclosed = lexed.errors().find(|(_, why)| why.contains("Missing trailing") && !why.contains("`'`"));
    let unclosed = unclosed.map(|(index, _)| lexed.text_start(index));
    (tokens.filter(|(kind, _)| !kind.is_trivia()).collect(), unclosed)
}

/// A bound on the depth of the syntax tree, taken before the parser, which recurses, sees the text.
pub fn depth(text: &str) -> usize {
    let (tokens, _) = lex(text);
    let (mut outer, mut depth, mut deepest) = (Vec::new(), 0, 0);
    for (index, (kind, _)) in tokens.iter().enumerate() {
        let next = tokens.get(index + 1).map(|(kind, _)| *kind);
        let goes_on =
            next.is_some_and(|next| matches!(next, T![else] | T![as]) || (next.is_punct() && next != T![#]));
        match bracket_step(*kind) {
            1 => {
                depth += 4;
                outer.push(depth);
            }
            -1 => depth = outer.pop().map_or(0, |inside| inside - 3),
            _ => depth += 1,
        }
        deepest = deepest.max(depth);
        if matches!(kind, T![;] | T![,]) || (*kind == T!['}'] && !goes_on) {
            depth = outer.last().copied().unwrap_or(0);
        }
    }
    deepest
}

/// A stretch of a file that keeps the rest from being parsed.
pub struct Unparsable {
    pub range: Range<usize>,
    pub name: Option<String>,
    pub likely_offset: usize,
    pub message: String,
}

/// The items that keep the file from being parsed. `functions` start an item however they are indented.
pub fn unbalanced(text: &str, functions: &[&str]) -> Vec<Unparsable> {
    let is_whole = |text: &str| likely_slip(text).is_none() && !swallows_function(text, functions);
    if is_whole(text) {
        return Vec::new();
    }
    let starts = item_starts(text, functions);
    let (mut found, mut first) = (Vec::new(), 0);
    while first + 1 < starts.len() {
        let mut ends = (first + 1..starts.len()).take(LONGEST_ITEM);
        match ends.find(|end| is_whole(&text[starts[first]..starts[*end]])) {
            Some(end) => first = end,
            None => {
                let range = starts[first]..starts[first + 1];
                let item = &text[range.clone()];
                let function = item.lines().find(|line| !is_preamble(line)).and_then(function_named);
                found.extend(likely_slip(item).map(|(offset, message)| Unparsable {
                    name: function.map(str::to_owned),
                    likely_offset: range.start + offset,
                    range,
                    message,
                }));
                first += 1;
            }
        }
    }
    found
}

/// Whether one of `functions` starts a line inside another function.
///
/// That is how a lost brace looks when a spare one further down makes the count come out even.
fn swallows_function(text: &str, functions: &[&str]) -> bool {
    let (tokens, _) = lex(text);
    let mut depth = 0;
    let mut is_in_function = false;
    for (kind, at) in tokens {
        let starts_line = text[..at].ends_with('\n');
        if depth > 0 && is_in_function && starts_line {
            let line = text[at..].lines().next().unwrap_or_default();
            if function_named(line).is_some_and(|name| functions.contains(&name)) {
                return true;
            }
        }
        depth += bracket_step(kind);
        if depth == 0 && matches!(kind, T![fn] | T!['}'] | T![;]) {
            is_in_function = kind == T![fn];
        }
    }
    false
}

fn is_preamble(line: &str) -> bool {
    (line.trim_start().starts_with("#[") && !line.contains('{')) || line.trim_start().starts_with("///")
}

fn function_named(line: &str) -> Option<&str> {
    let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let keyword = words.find(|word| !matches!(*word, "pub" | "crate"))?;
    words.next().filter(|_| keyword == "fn" && line.trim_start().starts_with(['p', 'f']))
}

fn item_starts(text: &str, functions: &[&str]) -> Vec<usize> {
    const OPENERS: [&str; 11] =
        ["#[", "/*", "fn ", "pub ", "use ", "mod ", "const ", "static ", "struct ", "enum ", "impl "];
    let (mut starts, mut offset, mut preamble) = (vec![0], 0, None);
    for line in text.split_inclusive('\n') {
        let opens = OPENERS.iter().any(|opener| line.starts_with(opener) && !is_preamble(line))
            || function_named(line).is_some_and(|name| functions.contains(&name));
        if opens {
            starts.push(preamble.unwrap_or(offset));
        }
        preamble = is_preamble(line).then(|| preamble.unwrap_or(offset));
        offset += line.len();
    }
    starts.push(text.len());
    starts.dedup();
    starts
}

/// Where the text first goes wrong, if it does. Indentation tells which brace lost its partner.
fn likely_slip(text: &str) -> Option<(usize, String)> {
    let (tokens, unclosed) = lex(text);
    if let Some(offset) = unclosed {
        let mut lines = text.split_inclusive('\n').scan(0, |end, line| {
            *end += line.len();
            Some((*end - line.len(), line))
        });
        let odd = lines.find(|(_, line)| lex(line).1.is_some());
        let offset = odd.and_then(|(start, line)| Some(start + lex(line).1?)).unwrap_or(offset);
        return Some((offset, "a string or a comment that starts here is never closed".to_owned()));
    }
    let line_starts: Vec<usize> =
        [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
    let indents: Vec<usize> = text.split('\n').map(|line| line.len() - line.trim_start().len()).collect();
    let indent = |offset: usize| indents[line_starts.partition_point(|start| *start <= offset) - 1];
    let never_closed = |at: usize| (at, format!("this `{}` is probably never closed", &text[at..=at]));
    let closes_nothing = |at: usize| {
        (
            at,
            format!(
                "this `{}` has nothing to close: it is one too many, or its partner is missing above",
                &text[at..=at]
            ),
        )
    };
    let (mut open, mut suspect): (Vec<(SyntaxKind, usize)>, _) = (Vec::new(), None);
    for (kind, at) in tokens {
        match (bracket_step(kind), open.last().copied()) {
            (1, _) => open.push((kind, at)),
            (-1, None) => return suspect.or(Some(closes_nothing(at))),
            (-1, Some((T!['{'], opened))) if kind == T!['}'] => {
                open.pop();
                suspect = suspect.or(match indent(at).cmp(&indent(opened)) {
                    std::cmp::Ordering::Less => Some(never_closed(opened)),
                    std::cmp::Ordering::Greater => Some(closes_nothing(at)),
                    std::cmp::Ordering::Equal => None,
                });
            }
            (-1, Some((opener, _))) if matches!((opener, kind), (T!['('], T![')']) | (T!['['], T![']'])) => {
                open.pop();
            }
            (-1, Some((T!['{'], _))) => return Some(closes_nothing(at)),
            (-1, Some((_, opened))) => return Some(never_closed(opened)),
            _ => {}
        }
    }
    open.last().map(|(_, opened)| suspect.unwrap_or_else(|| never_closed(*opened)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::{blank, line_of};
    use proptest::prelude::*;

    const FILE: &str = "use a::b;\n\nfn one() {\n    if x {\n        y(\"s\");\n    }\n    z[0]\n}\n\n/// Doc\nfn two() {\n    2\n}\n";

    #[test]
    fn any_lost_bracket_or_quote_is_laid_to_its_own_function() {
        let end = FILE.find("/// Doc").unwrap();
        for (at, _) in FILE[..end].match_indices(['{', '}', '(', ')', '[', ']', '"']) {
            let mut text = FILE.to_owned();
            blank(&mut text, at..at + 1);
            let names: Vec<_> = unbalanced(&text, &[]).into_iter().map(|item| item.name).collect();
            assert_eq!(names, [Some("one".to_owned())], "{text}");
        }
    }

    #[test]
    fn indentation_points_at_the_brace_that_lost_its_partner() {
        let text = FILE.replacen("    }\n", "", 1);
        assert_eq!(line_of(&text, unbalanced(&text, &[])[0].likely_offset), 4);
    }

    #[test]
    fn long_code_is_shallow_and_chains_are_deep() {
        assert!(depth(&FILE.repeat(500)) < 30);
        for chain in ["(", "-", "1+", "a.b().", "if a {} else ", "||"] {
            assert!(depth(&chain.repeat(3000)) >= 3000, "{chain}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn what_is_left_of_any_text_is_balanced(text in "(fn f|[{}()\"ä ]|\n|/\\*|\nfn g\\(\\) \\{\\}\n){0,30}") {
            let mut left = text.clone();
            for item in unbalanced(&text, &["f"]) {
                prop_assert!(item.range.contains(&item.likely_offset));
                blank(&mut left, item.range);
            }
            prop_assert!(likely_slip(&left).is_none());
        }
    }
}
