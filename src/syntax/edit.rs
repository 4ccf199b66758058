//! Changes source text by byte ranges, and keeps every line on its number.

use super::tree::{name_of, parse, span};
use ra_ap_syntax::SyntaxKind;
use std::ops::Range;

/// Changes to one text, which are made together so that none moves another's range.
#[derive(Default)]
pub struct Edits(Vec<Edit>);

struct Edit {
    range: Range<usize>,
    replacement: String,
}

impl Edits {
    /// Replaces a range with text of one line. The line ends that the range covers are kept.
    pub fn replace(&mut self, range: Range<usize>, with: &str) {
        self.0.push(Edit { range, replacement: with.to_owned() });
    }

    pub fn insert(&mut self, at: usize, text: &str) {
        self.replace(at..at, text);
    }

    /// The edited text. Of two edits that overlap, the one that starts first is made.
    pub fn apply(mut self, text: &str) -> String {
        for Edit { range, replacement } in &mut self.0 {
            replacement.extend(text.get(range.clone()).unwrap_or_default().matches('\n'));
        }
        self.apply_and_move_lines(text)
    }

    /// The same for text that people will read, where an edit may have any number of lines.
    pub fn apply_and_move_lines(mut self, text: &str) -> String {
        // At one offset, insertions come first, and then the longest replacement.
        self.0
            .sort_by_key(|Edit { range, .. }| (range.start, !range.is_empty(), std::cmp::Reverse(range.end)));
        let mut edited = String::new();
        let mut done = 0;
        for Edit { range, replacement } in self.0 {
            let Some(before) = text.get(done..range.start) else { continue };
            if text.get(range.clone()).is_none() {
                continue;
            }
            edited.push_str(before);
            edited.push_str(&replacement);
            done = range.end;
        }
        edited + &text[done..]
    }
}

/// Overwrites a range with spaces, so that the rest keeps its offsets as well as its lines.
pub fn blank(text: &mut String, range: Range<usize>) {
    if let Some(old) = text.get(range.clone()) {
        let spaces: String = old.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
        text.replace_range(range, &spaces);
    }
}

/// `base` without the items that `patch` names too, and then `patch`'s items.
pub fn overlay(base: &str, patch: &str) -> String {
    let patch = parse(patch);
    let replaced: Vec<String> = patch.children().filter_map(|item| name_of(&item)).collect();
    let mut text = base.to_owned();
    let old: Vec<_> = parse(base).children().collect();
    for item in old.iter().rev().filter(|item| name_of(item).is_some_and(|name| replaced.contains(&name))) {
        text.replace_range(span(item.text_range()), "");
    }
    for item in patch.children().filter(|item| item.kind() != SyntaxKind::ATTR) {
        text += &format!("\n{item}\n");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn any_edits_keep_the_lines(text in "[a-cä€\n ]{0,40}", ranges in prop::collection::vec((0..50usize, 0..50usize), 0..6)) {
            let mut edits = Edits::default();
            for (start, end) in ranges {
                edits.replace(start..end, "x");
            }
            prop_assert_eq!(edits.apply(&text).matches('\n').count(), text.matches('\n').count());
        }

        #[test]
        fn blanking_keeps_offsets_and_the_rest(text in "[a-cä€\n ]{0,40}", start in 0..50usize, end in 0..50usize) {
            let mut blanked = text.clone();
            blank(&mut blanked, start..end);
            prop_assert_eq!(blanked.len(), text.len());
            for (at, (new, old)) in blanked.bytes().zip(text.bytes()).enumerate() {
                prop_assert!(new == old || (new == b' ' && old != b'\n' && (start..end).contains(&at)));
            }
        }
    }
}
