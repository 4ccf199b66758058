//! Finds the lines that git leaves in a file when it can't merge two versions.

use super::position::line_of;
use super::tree::EDITION;
use ra_ap_parser::LexedStr;
use std::ops::RangeInclusive;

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
    fn markers_count_only_in_code() {
        assert_eq!(conflicts("a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> main\nd\n  >>>>>>> x"), [2..=6, 8..=8]);
        assert_eq!(conflicts("\"\n=======\n\" /*\n<<<<<<< a\n*/\n==========\n"), []);
    }
}
