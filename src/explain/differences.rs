//! Shortens two long values to the places where they differ.

use crate::text::{diff, shortened};
use std::ops::Range;

/// Values of up to so many characters are shown whole.
const SHORT: usize = 130;
/// How many equal pieces are kept around a difference.
const CONTEXT: usize = 12;
const LONGEST_PIECE: usize = 12;
/// The comparison takes long for values that differ all over, so it has only so many pieces, from the first difference on.
const MOST_PIECES: usize = 300;
const MOST_PLACES: usize = 2;
const LONGEST_PLACE: usize = 110;

/// The two values, with `…` for what is left out.
pub(crate) fn side_by_side(one: &str, other: &str) -> [String; 2] {
    if one == other || [one, other].iter().all(|value| value.chars().count() <= SHORT) {
        return [one, other].map(|value| shortened(value, SHORT));
    }
    let (one, other) = (pieces(one), pieces(other));
    let start = one.iter().zip(&other).take_while(|(a, b)| a == b).count().saturating_sub(CONTEXT);
    let window = |all: &[&str]| start..all.len().min(start + MOST_PIECES);
    let steps = diff(&one[window(&one)], &other[window(&other)]);
    let is_cut = one.len().max(other.len()) > start + MOST_PIECES;
    let (mut in_one, mut in_other) = (Vec::new(), Vec::new());
    // Where the windows end, they may differ only because they were cut.
    for group in similar::group_diff_ops(steps, CONTEXT).iter().take(if is_cut { 1 } else { MOST_PLACES }) {
        if let (Some(first), Some(last)) = (group.first(), group.last()) {
            in_one.push(start + first.old_range().start..start + last.old_range().end);
            in_other.push(start + first.new_range().start..start + last.new_range().end);
        }
    }
    [only(&one, &in_one), only(&other, &in_other)]
}

/// Words and numbers, each with the character after it.
fn pieces(value: &str) -> Vec<&str> {
    let mut all = Vec::new();
    for mut word in value.split_inclusive(|c: char| !c.is_alphanumeric()) {
        while let Some((end, _)) = word.char_indices().nth(LONGEST_PIECE) {
            all.push(&word[..end]);
            word = &word[end..];
        }
        all.push(word);
    }
    all
}

fn only(pieces: &[&str], places: &[Range<usize>]) -> String {
    let mut text = String::new();
    let mut done = 0;
    for place in places {
        if place.start > done && !text.ends_with('…') {
            text.push('…');
        }
        // Long words before the difference must not take its room.
        let context =
            pieces[place.clone()].iter().take(CONTEXT).map(|piece| piece.chars().count()).sum::<usize>();
        text += &shortened(&pieces[place.clone()].concat(), context + LONGEST_PLACE);
        done = place.end;
    }
    if done < pieces.len() && !text.ends_with('…') {
        text.push('…');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_equal_parts_of_long_values_are_left_out() {
        let right = Vec::from_iter(0..900);
        let mut wrong = right.clone();
        wrong[500] = 7;
        let shown = side_by_side(&format!("{right:?}"), &format!("{wrong:?}"));
        assert_eq!(shown[0], "…494, 495, 496, 497, 498, 499, 500, 501, 502, 503, 504, 505, 506,…");
        assert_eq!(shown[1], shown[0].replace("500", "7"));
        assert_eq!(side_by_side("[1, 2]", "[]"), ["[1, 2]", "[]"]);
    }

    #[test]
    fn a_difference_shows_in_a_text_with_no_spaces_and_at_an_end() {
        let long = "ä".repeat(5000);
        let [one, other] = side_by_side(&format!("{long}X{long}"), &format!("{long}Y{long}"));
        assert!(one.contains('X') && other.contains('Y') && one.chars().count() < 300);
        assert!(side_by_side(&long, &format!("{long}!"))[1].ends_with('!'));
    }
}
