//! Finds text that is not Rust: characters that only look like Rust's, and the lines of a merge conflict.

use super::tree::{EDITION, line_of};
use ra_ap_parser::LexedStr;
use ra_ap_syntax::SyntaxKind;
use std::ops::RangeInclusive;

/// A character that Rust does not accept where it stands.
pub(crate) struct OddCharacter {
    pub offset: usize,
    pub character: char,
}

/// What a character is called, and the advice for it.
pub(crate) struct Description {
    pub name: &'static str,
    pub fix: &'static str,
}

/// Those outside strings and comments, in order.
pub(crate) fn odd_characters(text: &str) -> Vec<OddCharacter> {
    let lexed = LexedStr::new(EDITION, text);
    let mut found = Vec::new();
    for index in (0..lexed.len()).filter(|index| lexed.kind(*index) == SyntaxKind::ERROR) {
        let Some(character) = lexed.text(index).chars().next() else { continue };
        if !character.is_ascii_graphic() && !character.is_alphanumeric() {
            found.push(OddCharacter { offset: lexed.text_start(index), character });
        }
    }
    found
}

pub(crate) fn is_curly_quote(character: char) -> bool {
    matches!(character, '“' | '”' | '„' | '‟')
}

pub(crate) fn describe(character: char) -> Description {
    let described = |name, fix| Description { name, fix };
    match character {
        '\u{a0}' | '\u{2007}' | '\u{202f}' => {
            described("a no-break space", "delete it, and type a normal space")
        }
        '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' => {
            described("an invisible zero-width space", "delete it, or type this line again")
        }
        '\u{ad}' => described("an invisible soft hyphen", "delete it, or type this line again"),
        '‘' | '’' | '‚' | '´' | '′' => {
            described("a curly quote", "type the straight quote `'` instead")
        }
        '\u{2010}'..='\u{2015}' | '−' => described("a typographic dash", "type the minus sign `-` instead"),
        '…' => described("an ellipsis", "type two dots `..` instead"),
        '×' | '·' | '∗' => described("a multiplication sign", "type `*` instead"),
        '≤' | '≥' | '≠' => described("a maths sign", "type `<=`, `>=` or `!=` instead"),
        '→' | '⇒' => described("an arrow", "type `->` or `=>` instead"),
        '\u{37e}' => described("a Greek question mark", "type the semicolon `;` instead"),
        '\u{ff01}'..='\u{ff5e}' => {
            described("a full-width sign", "type it again with an English keyboard layout")
        }
        _ if is_curly_quote(character) => described("a curly quote", "type the straight quote `\"` instead"),
        _ if character.is_whitespace() => described("a special space", "delete it, and type a normal space"),
        _ if character.is_control() => {
            described("an invisible character", "delete it, or type this line again")
        }
        _ => described("a special character", "delete it, or type this line again"),
    }
}

const OPENING: &str = "<<<<<<<";
const CLOSING: &str = ">>>>>>>";
const MARKERS: [&str; 4] = [OPENING, "|||||||", "=======", CLOSING];

/// The lines of each conflict, from its first marker to its last. Some of its markers may have been deleted.
pub(crate) fn conflicts(text: &str) -> Vec<RangeInclusive<usize>> {
    let lexed = LexedStr::new(EDITION, text);
    let mut conflicts: Vec<RangeInclusive<usize>> = Vec::new();
    let mut is_open = false;
    // A marker in a string or a comment is at no token's start.
    for start in (0..lexed.len()).map(|index| lexed.text_start(index)) {
        let Some(marker) = marker_at(text, start) else { continue };
        let line = line_of(text, start);
        match conflicts.last_mut() {
            Some(last) if is_open && marker != OPENING => *last = *last.start()..=line,
            _ => conflicts.push(line..=line),
        }
        is_open = marker != CLOSING;
    }
    conflicts
}

/// The marker at this offset, if one is the first word of its line.
fn marker_at(text: &str, offset: usize) -> Option<&'static str> {
    let (before, rest) = text.split_at(offset);
    let marker = MARKERS.into_iter().find(|marker| rest.starts_with(marker))?;
    let before = before.trim_end_matches([' ', '\t']);
    let starts_line = before.is_empty() || before.ends_with('\n');
    let is_whole_word = rest[marker.len()..].chars().next().is_none_or(char::is_whitespace);
    (starts_line && is_whole_word).then_some(marker)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_is_odd_only_in_code() {
        let text = "let\u{a0}ä = \"\u{a0}–\" – '’'\u{200b}; // …";
        let names: Vec<_> = odd_characters(text).iter().map(|odd| describe(odd.character).name).collect();
        assert_eq!(names, ["a no-break space", "a typographic dash", "an invisible zero-width space"]);
    }

    #[test]
    fn markers_count_only_in_code() {
        assert_eq!(conflicts("a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> main\nd\n  >>>>>>> x"), [2..=6, 8..=8]);
        assert_eq!(conflicts("\"\n=======\n\" /*\n<<<<<<< a\n*/\n==========\n"), []);
    }
}
