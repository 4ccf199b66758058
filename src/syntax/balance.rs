//! What the tokens alone can tell: how deep code nests, and which item has lost a bracket.

use super::tree::{Bracket, EDITION, bracket_step, is_pair};
use ra_ap_parser::LexedStr;
use ra_ap_syntax::{SyntaxKind, T};
use std::cmp::Ordering;
use std::ops::Range;

/// How many stretches one item may seem to be, as a module that is not indented does.
const LONGEST_ITEM: usize = 40;

/// What a pair of brackets adds to the depth of the tree, at most.
const BRACKET_DEPTH: usize = 4;

#[derive(Clone, Copy)]
struct Token {
    kind: SyntaxKind,
    offset: usize,
}

struct Lexed {
    /// The tokens, without comments and white space.
    tokens: Vec<Token>,
    /// Where a string or a comment starts that is never closed.
    unclosed_text: Option<usize>,
}

fn lex(text: &str) -> Lexed {
    let lexed = LexedStr::new(EDITION, text);
    let tokens =
        (0..lexed.len()).map(|index| Token { kind: lexed.kind(index), offset: lexed.text_start(index) });
    // The lexer gives its errors only as text.
    let unclosed = lexed.errors().find(|(_, why)| why.contains("Missing trailing") && !why.contains("`'`"));
    Lexed {
        tokens: tokens.filter(|token| !token.kind.is_trivia()).collect(),
        unclosed_text: unclosed.map(|(index, _)| lexed.text_start(index)),
    }
}

/// A bound on the depth of the syntax tree, taken before the parser, which recurses, sees the text.
pub fn depth(text: &str) -> usize {
    let tokens = lex(text).tokens;
    // The depth just inside each bracket that is open.
    let mut open = Vec::new();
    let mut depth = 0;
    let mut deepest = 0;
    for (index, token) in tokens.iter().enumerate() {
        match Bracket::of(token.kind) {
            Some(Bracket::Opening) => {
                depth += BRACKET_DEPTH;
                open.push(depth);
            }
            // From outside, the whole pair counts as one token.
            Some(Bracket::Closing) => depth = open.pop().map_or(0, |inside| inside - BRACKET_DEPTH + 1),
            None => depth += 1,
        }
        deepest = deepest.max(depth);
        if ends_expression(token.kind, tokens.get(index + 1)) {
            depth = open.last().copied().unwrap_or(0);
        }
    }
    deepest
}

fn ends_expression(kind: SyntaxKind, next: Option<&Token>) -> bool {
    let goes_on = next.is_some_and(|next| {
        matches!(next.kind, T![else] | T![as]) || (next.kind.is_punct() && next.kind != T![#])
    });
    matches!(kind, T![;] | T![,]) || (kind == T!['}'] && !goes_on)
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
    let is_whole = |text: &str| likely_error(text).is_none() && !swallows_function(text, functions);
    if is_whole(text) {
        return Vec::new();
    }
    let starts = item_starts(text, functions);
    let mut found = Vec::new();
    let mut first = 0;
    while first + 1 < starts.len() {
        let mut ends = (first + 1..starts.len()).take(LONGEST_ITEM);
        if let Some(end) = ends.find(|end| is_whole(&text[starts[first]..starts[*end]])) {
            first = end;
            continue;
        }
        found.extend(unparsable(text, starts[first]..starts[first + 1]));
        first += 1;
    }
    found
}

/// What is wrong with the item in this range, if anything.
pub(super) fn unparsable(text: &str, range: Range<usize>) -> Option<Unparsable> {
    let item = &text[range.clone()];
    let error = likely_error(item)?;
    let function = item.lines().find(|line| !is_preamble(line)).and_then(function_named);
    Some(Unparsable {
        name: function.map(str::to_owned),
        likely_offset: range.start + error.offset(),
        range,
        message: error.message(item),
    })
}

/// Whether one of `functions` starts a line inside another function.
///
/// That is how a lost brace looks when a spare one further down makes the count come out even.
fn swallows_function(text: &str, functions: &[&str]) -> bool {
    let mut depth = 0;
    let mut is_in_function = false;
    for Token { kind, offset: at } in lex(text).tokens {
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

/// Whether the line is an attribute or a doc comment, which belongs to the item below it.
fn is_preamble(line: &str) -> bool {
    (line.trim_start().starts_with("#[") && !line.contains('{')) || line.trim_start().starts_with("///")
}

/// The name of the function that the line starts.
fn function_named(line: &str) -> Option<&str> {
    let mut words = super::split_into_words(line);
    let keyword = words.find(|word| !matches!(*word, "pub" | "crate"))?;
    if keyword != "fn" || !line.trim_start().starts_with(['p', 'f']) {
        return None;
    }
    words.next()
}

/// The offsets of the lines that seem to start an item, with the start and the end of the text.
fn item_starts(text: &str, functions: &[&str]) -> Vec<usize> {
    const OPENERS: [&str; 11] =
        ["#[", "/*", "fn ", "pub ", "use ", "mod ", "const ", "static ", "struct ", "enum ", "impl "];
    let mut starts = vec![0];
    let mut offset = 0;
    // Where this line starts, or the attributes and doc comments just above it.
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let has_opener = !is_preamble(line) && OPENERS.iter().any(|opener| line.starts_with(opener));
        if has_opener || function_named(line).is_some_and(|name| functions.contains(&name)) {
            starts.push(start);
        }
        offset += line.len();
        if !is_preamble(line) {
            start = offset;
        }
    }
    starts.push(text.len());
    starts.dedup();
    starts
}

/// A quote or a bracket that has no partner, by its offset.
#[derive(Clone, Copy)]
enum Unpaired {
    StringOrComment(usize),
    Opening(usize),
    Closing(usize),
}

impl Unpaired {
    fn offset(self) -> usize {
        match self {
            Unpaired::StringOrComment(at) | Unpaired::Opening(at) | Unpaired::Closing(at) => at,
        }
    }

    fn message(self, text: &str) -> String {
        match self {
            Unpaired::StringOrComment(_) => {
                "a string or a comment that starts here is never closed".to_owned()
            }
            Unpaired::Opening(at) => format!("this `{}` is probably never closed", &text[at..=at]),
            Unpaired::Closing(at) => format!(
                "this `{}` has nothing to close: it is one too many, or its partner is missing above",
                &text[at..=at]
            ),
        }
    }
}

/// Where the text first goes wrong, if it does.
fn likely_error(text: &str) -> Option<Unpaired> {
    let lexed = lex(text);
    if let Some(offset) = lexed.unclosed_text {
        // After a lost quote, each later one pairs up wrongly, so the lexer blames the last.
        return Some(Unpaired::StringOrComment(first_unclosed_in_a_line(text).unwrap_or(offset)));
    }
    unpaired_bracket(text, &lexed.tokens)
}

/// The offset of the first string or comment that is not closed on its own line.
fn first_unclosed_in_a_line(text: &str) -> Option<usize> {
    let mut line_start = 0;
    for line in text.split_inclusive('\n') {
        if let Some(offset) = lex(line).unclosed_text {
            return Some(line_start + offset);
        }
        line_start += line.len();
    }
    None
}

/// The bracket that has lost its partner. Among braces, indentation tells which one it is.
fn unpaired_bracket(text: &str, tokens: &[Token]) -> Option<Unpaired> {
    let indents = Indents::of(text);
    let mut open: Vec<Token> = Vec::new();
    // The first pair of braces that is indented unevenly. It is blamed only if the count is wrong too.
    let mut suspect = None;
    for &token in tokens {
        match Bracket::of(token.kind) {
            None => {}
            Some(Bracket::Opening) => open.push(token),
            Some(Bracket::Closing) => {
                let Some(opening) = open.pop() else {
                    return suspect.or(Some(Unpaired::Closing(token.offset)));
                };
                if !is_pair(opening.kind, token.kind) {
                    return Some(blame_for_mismatch(opening, token));
                }
                if suspect.is_none() && token.kind == T!['}'] {
                    suspect = indents.blame(opening, token);
                }
            }
        }
    }
    let unclosed = open.last()?;
    suspect.or(Some(Unpaired::Opening(unclosed.offset)))
}

/// Which of two brackets of different kinds to blame: the one that is no `{`.
fn blame_for_mismatch(opening: Token, closing: Token) -> Unpaired {
    if opening.kind == T!['{'] {
        Unpaired::Closing(closing.offset)
    } else {
        Unpaired::Opening(opening.offset)
    }
}

/// How far each line of a text is indented.
struct Indents {
    line_starts: Vec<usize>,
    widths: Vec<usize>,
}

impl Indents {
    fn of(text: &str) -> Indents {
        let mut line_starts = vec![0];
        line_starts.extend(text.match_indices('\n').map(|(at, _)| at + 1));
        let widths = text.split('\n').map(|line| line.len() - line.trim_start().len()).collect();
        Indents { line_starts, widths }
    }

    fn at(&self, offset: usize) -> usize {
        let line = self.line_starts.partition_point(|start| *start <= offset) - 1;
        self.widths[line]
    }

    /// Which of two braces to blame, if their lines are indented differently: the one further in.
    fn blame(&self, opening: Token, closing: Token) -> Option<Unpaired> {
        match self.at(closing.offset).cmp(&self.at(opening.offset)) {
            Ordering::Less => Some(Unpaired::Opening(opening.offset)),
            Ordering::Greater => Some(Unpaired::Closing(closing.offset)),
            Ordering::Equal => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::blank;
    use crate::syntax::tree::line_of;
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
            prop_assert!(likely_error(&left).is_none());
        }
    }
}
