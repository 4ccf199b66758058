//! Finds what stands between items and is no whole item: prose, a line without its `;`, a function without `fn`.
//!
//! The compiler reports these at the next item, which is sound, and reads no further.

use super::balance::Unparsable;
use super::tree::{EDITION, bracket_step, parses};
use ra_ap_parser::LexedStr;
use ra_ap_syntax::SyntaxKind;
use std::ops::Range;

const KEYWORDS: [&str; 12] = [
    "fn",
    "use",
    "mod",
    "const",
    "static",
    "struct",
    "enum",
    "union",
    "impl",
    "type",
    "trait",
    "macro_rules",
];
const QUALIFIERS: [&str; 4] = ["pub", "unsafe", "async", "extern"];
/// After one of these, an item goes on in the next line.
const CONNECTORS: [&str; 8] = [">", ":", "=", "&", "*", "<", "+", "for"];

/// Text between items that is no whole item.
pub struct StrayText {
    pub item: Unparsable,
    /// Where a `;` would make it whole.
    pub lacks_semicolon: Option<usize>,
}

/// A token outside all brackets, or a whole pair of brackets with what is in it.
struct Piece<'a> {
    start: &'a str,
    range: Range<usize>,
    opens_line: bool,
}

impl Piece<'_> {
    fn is_doc(&self) -> bool {
        self.start.starts_with("///") && !self.start.starts_with("////")
    }
}

/// The stray text in a file, whose brackets must pair up.
pub fn stray_text(text: &str) -> Vec<StrayText> {
    if parses(text) {
        return Vec::new();
    }
    let all = pieces(text);
    let mut rest = &all[..];
    let mut found = Vec::new();
    while !rest.is_empty() {
        let group = first_group(rest);
        rest = &rest[group.pieces.len()..];
        if group.ends_as_item && is_item(without_preamble(group.pieces)) {
            continue;
        }
        if let Some(stray) = describe(text, group.pieces)
            && !parses(&text[stray.item.range.clone()])
        {
            found.push(stray);
        }
    }
    found
}

/// The text's pieces, without white space and ordinary comments.
fn pieces(text: &str) -> Vec<Piece<'_>> {
    let lexed = LexedStr::new(EDITION, text);
    let mut pieces: Vec<Piece> = Vec::new();
    let mut depth = 0;
    let mut opens_line = true;
    for index in 0..lexed.len() {
        let kind = lexed.kind(index);
        let range = lexed.text_range(index);
        let piece = Piece { start: &text[range.clone()], range, opens_line };
        let is_comment = piece.start.starts_with('/') && piece.start.len() > 1;
        let is_ignored = kind.is_trivia() || is_comment || kind == SyntaxKind::SHEBANG;
        if is_ignored && !piece.is_doc() {
            opens_line |= piece.start.contains('\n');
            continue;
        }
        opens_line = false;
        if depth > 0
            && let Some(open) = pieces.last_mut()
        {
            open.range.end = piece.range.end;
        } else {
            pieces.push(piece);
        }
        depth += bracket_step(kind);
    }
    pieces
}

/// The pieces that follow the doc comments, the attributes and `pub`.
fn without_preamble<'a, 'b>(mut pieces: &'a [Piece<'b>]) -> &'a [Piece<'b>] {
    loop {
        let starts: Vec<&str> = pieces.iter().take(3).map(|piece| piece.start).collect();
        let skipped = match starts[..] {
            ["#", "!", "["] => 3,
            ["#", "[", ..] | ["pub", "(", ..] => 2,
            ["const", "fn", ..] => 1,
            [first, ..] if QUALIFIERS.contains(&first) || pieces[0].is_doc() => 1,
            _ => return pieces,
        };
        pieces = &pieces[skipped..];
    }
}

/// Whether pieces without a preamble start as an item or a macro call does.
fn is_item(body: &[Piece]) -> bool {
    let starts_with_keyword = body.first().is_some_and(|first| KEYWORDS.contains(&first.start));
    let is_macro_call = body.get(1).is_some_and(|second| second.start == "!");
    starts_with_keyword || is_macro_call
}

/// Pieces that belong together.
struct Group<'a> {
    pieces: &'a [Piece<'a>],
    /// Whether a `;` or a block ends it.
    ends_as_item: bool,
}

/// The pieces up to the end of the first item, or up to the line where another starts.
fn first_group<'a>(pieces: &'a [Piece<'a>]) -> Group<'a> {
    let body = without_preamble(pieces);
    let needs_semicolon =
        body.first().is_some_and(|first| matches!(first.start, "use" | "const" | "static" | "type" | "let"));
    for at in pieces.len() - body.len()..pieces.len() {
        let start = pieces[at].start;
        if start == ";" || (start == "{" && !needs_semicolon) {
            return Group { pieces: &pieces[..=at], ends_as_item: true };
        }
        let goes_on = is_item(body) && CONNECTORS.contains(&start);
        if !goes_on && pieces.get(at + 1).is_some_and(starts_new_item) {
            return Group { pieces: &pieces[..=at], ends_as_item: false };
        }
    }
    Group { pieces, ends_as_item: false }
}

fn starts_new_item(piece: &Piece) -> bool {
    let can_start_item = piece.is_doc()
        || piece.start == "#"
        || KEYWORDS.contains(&piece.start)
        || QUALIFIERS.contains(&piece.start);
    piece.opens_line && can_start_item
}

/// Says what is wrong with a group that is no whole item.
fn describe(text: &str, pieces: &[Piece]) -> Option<StrayText> {
    let range = pieces.first()?.range.start..pieces.last()?.range.end;
    let stray = |at: usize, name: Option<&Piece>, message: &str| Unparsable {
        range: range.clone(),
        name: name.map(|name| name.start.to_owned()),
        likely_offset: text.floor_char_boundary(at),
        message: message.to_owned(),
    };
    let body = without_preamble(pieces);
    let Some(first) = body.first() else {
        let item = stray(range.start, None, "no item follows this; an ordinary comment starts with `//`");
        return Some(StrayText { item, lacks_semicolon: None });
    };
    let start = first.range.start;
    // A function needs a body, though it parses without one.
    let lacks_semicolon = first.start != "fn" && parses(&format!("{};", &text[range.clone()]));
    let item = if first.start == ";" {
        stray(start, None, "this `;` ends nothing")
    } else if lacks_semicolon {
        let name = if first.start == "use" { None } else { body.get(1) };
        stray(range.end - 1, name, "a `;` is missing after this")
    } else if let Some(name) = function_like_name(body) {
        stray(start, Some(name), "a function starts with `fn`, and then its name")
    } else if is_item(body) {
        stray(start, body.get(1), "this is not finished")
    } else {
        stray(start, None, "this can't stand outside a function; a comment starts with `//`")
    };
    Some(StrayText { item, lacks_semicolon: lacks_semicolon.then_some(range.end) })
}

/// The name in what looks like a function: `name(..) .. { .. }`.
fn function_like_name<'a>(body: &'a [Piece<'a>]) -> Option<&'a Piece<'a>> {
    if body.last()?.start != "{" {
        return None;
    }
    let pair = body.windows(2).find(|pair| pair[1].start == "(")?;
    Some(&pair[0])
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const SOUND: &str = "/// Doc\n#[allow(unused)]\npub(crate) const fn f() ->\n    impl Copy {\n    1\n}\nconst G:\n    fn() = { g };\n";

    #[test]
    fn only_the_stray_is_found() {
        for (stray, name, is_mendable) in [
            ("use a::{b, c}", None, true),
            ("const MOST: u32 = 10", Some("MOST"), true),
            ("Name: A Student", None, false),
            ("# It's a heading", None, false),
            ("```rust", None, false),
            ("pub def play(n: u32) -> u32 {\n    n\n}", Some("play"), false),
            ("fn play(n: u32) -> u32", Some("play"), false),
            (";", None, false),
        ] {
            for text in
                [format!("{stray}\n{SOUND}"), format!("{SOUND}{stray}\n{SOUND}"), format!("{SOUND}{stray}")]
            {
                let found = stray_text(&text);
                let found: Vec<_> = found
                    .iter()
                    .map(|it| {
                        (&text[it.item.range.clone()], it.item.name.as_deref(), it.lacks_semicolon.is_some())
                    })
                    .collect();
                assert_eq!(found, [(stray, name, is_mendable)], "{text}");
            }
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]
        #[test]
        fn strays_do_not_overlap(text in "(fn|use|pub|#|\\[\\]|\\(\\)|\\{\\}|;|ä|!| |\n|///){0,30}") {
            let mut end = 0;
            for StrayText { item, .. } in stray_text(&text) {
                prop_assert!(end <= item.range.start && item.range.contains(&item.likely_offset));
                end = item.range.end;
            }
        }
    }
}
