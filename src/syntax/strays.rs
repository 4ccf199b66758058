//! Finds what stands between items and is no whole item: prose, a line without its `;`, a function without `fn`.
//!
//! The compiler reports these at the next item, which is sound, and reads no further.

use super::balance::Unparsable;
use super::bracket_step;
use ra_ap_parser::LexedStr;
use ra_ap_syntax::{Edition, SyntaxKind};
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

pub struct Stray {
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

fn pieces(text: &str) -> Vec<Piece<'_>> {
    let lexed = LexedStr::new(Edition::Edition2024, text);
    let (mut pieces, mut depth, mut opens_line): (Vec<Piece>, isize, bool) = (Vec::new(), 0, true);
    for index in 0..lexed.len() {
        let (kind, range) = (lexed.kind(index), lexed.text_range(index));
        let piece = Piece { start: &text[range.clone()], range, opens_line };
        let is_blank = (kind.is_trivia()
            || piece.start.starts_with(['/']) && piece.start.len() > 1
            || kind == SyntaxKind::SHEBANG)
            && !piece.is_doc();
        opens_line = is_blank && (opens_line || piece.start.contains('\n'));
        match pieces.last_mut() {
            _ if is_blank => {}
            Some(open) if depth > 0 => open.range.end = piece.range.end,
            _ => pieces.push(piece),
        }
        depth += bracket_step(kind);
    }
    pieces
}

/// What is left without the doc comments, the attributes and `pub`.
fn core<'a, 'b>(mut pieces: &'a [Piece<'b>]) -> &'a [Piece<'b>] {
    loop {
        let starts: Vec<&str> = pieces.iter().take(3).map(|piece| piece.start).collect();
        pieces = match starts[..] {
            ["#", "!", "["] => &pieces[3..],
            ["#", "[", ..] | ["pub", "(", ..] => &pieces[2..],
            ["const", "fn", ..] => &pieces[1..],
            [first, ..] if QUALIFIERS.contains(&first) || pieces[0].is_doc() => &pieces[1..],
            _ => return pieces,
        };
    }
}

fn is_item(core: &[Piece]) -> bool {
    core.first().is_some_and(|first| KEYWORDS.contains(&first.start))
        || core.iter().take(2).skip(1).any(|second| second.start == "!")
}

/// How many of the pieces belong together, and whether they end as an item does.
fn stretch(pieces: &[Piece]) -> (usize, bool) {
    let core = core(pieces);
    let needs_semicolon =
        core.first().is_some_and(|first| matches!(first.start, "use" | "const" | "static" | "type" | "let"));
    for at in pieces.len() - core.len()..pieces.len() {
        if pieces[at].start == ";" || (pieces[at].start == "{" && !needs_semicolon) {
            return (at + 1, true);
        }
        let starts_anew = |next: &Piece| {
            next.is_doc()
                || next.start == "#"
                || KEYWORDS.contains(&next.start)
                || QUALIFIERS.contains(&next.start)
        };
        let goes_on = is_item(core) && CONNECTORS.contains(&pieces[at].start);
        if pieces.get(at + 1).is_some_and(|next| next.opens_line && starts_anew(next)) && !goes_on {
            return (at + 1, false);
        }
    }
    (pieces.len(), false)
}

fn parses(text: &str) -> bool {
    super::parsed(text).errors().is_empty()
}

fn stray(text: &str, pieces: &[Piece]) -> Option<Stray> {
    let (range, core) = (pieces.first()?.range.start..pieces.last()?.range.end, core(pieces));
    let called = core
        .windows(2)
        .find(|pair| pair[1].start == "(")
        .filter(|_| core.last().is_some_and(|last| last.start == "{"));
    let lacks_semicolon = Some(range.end).filter(|_| {
        core.first().is_some_and(|first| first.start != "fn") && parses(&format!("{};", &text[range.clone()]))
    });
    let (at, name, message) = match (core, called) {
        ([], _) => (range.start, None, "no item follows this; an ordinary comment starts with `//`"),
        ([first, ..], _) if first.start == ";" => (first.range.start, None, "this `;` ends nothing"),
        ([.., last], _) if lacks_semicolon.is_some() => (
            last.range.end - 1,
            core.get(1).filter(|_| core[0].start != "use"),
            "a `;` is missing after this",
        ),
        ([first, ..], Some([name, _])) => {
            (first.range.start, Some(name), "a function starts with `fn`, and then its name")
        }
        ([first, rest @ ..], _) if is_item(core) => (first.range.start, rest.first(), "this is not finished"),
        ([first, ..], _) => {
            (first.range.start, None, "this can't stand outside a function; a comment starts with `//`")
        }
    };
    let item = Unparsable {
        range,
        name: name.map(|name| name.start.to_owned()),
        likely_offset: text.floor_char_boundary(at),
        message: message.to_owned(),
    };
    Some(Stray { item, lacks_semicolon })
}

/// The text's brackets must pair up.
pub fn strays(text: &str) -> Vec<Stray> {
    if parses(text) {
        return Vec::new();
    }
    let (all, mut found) = (pieces(text), Vec::new());
    let mut rest = &all[..];
    while !rest.is_empty() {
        let (length, is_ended) = stretch(rest);
        let (own, later) = rest.split_at(length);
        if !(is_ended && is_item(core(own))) {
            found.extend(stray(text, own).filter(|stray| !parses(&text[stray.item.range.clone()])));
        }
        rest = later;
    }
    found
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
                let found = strays(&text);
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
            for Stray { item, .. } in strays(&text) {
                prop_assert!(end <= item.range.start && item.range.contains(&item.likely_offset));
                end = item.range.end;
            }
        }
    }
}
