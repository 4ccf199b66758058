//! Finds the characters that look like Rust's and are not. They come with code from a web page or a document.

use super::tree::EDITION;
use ra_ap_parser::LexedStr;
use ra_ap_syntax::SyntaxKind;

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_is_odd_only_in_code() {
        let text = "let\u{a0}ä = \"\u{a0}–\" – '’'\u{200b}; // …";
        let names: Vec<_> = odd_characters(text).iter().map(|odd| describe(odd.character).name).collect();
        assert_eq!(names, ["a no-break space", "a typographic dash", "an invisible zero-width space"]);
    }
}
