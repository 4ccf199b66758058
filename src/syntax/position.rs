//! Converts between byte offsets and lines.

use super::tree::span;
use ra_ap_syntax::SyntaxNode;
use std::ops::RangeInclusive;

/// The lines that a node of this text is on.
pub(crate) fn lines_of(text: &str, node: &SyntaxNode) -> RangeInclusive<usize> {
    let range = span(node.text_range());
    line_of(text, range.start)..=line_of(text, range.end)
}

/// The line that a byte offset is on, counted from 1.
pub fn line_of(text: &str, offset: usize) -> usize {
    text.as_bytes()[..offset.min(text.len())].iter().filter(|byte| **byte == b'\n').count() + 1
}

/// The byte offset of a line and a column, both counted from 1, the column in characters.
pub fn offset_of(text: &str, line: usize, column: usize) -> Option<usize> {
    let mut lines = text.split_inclusive('\n');
    let start: usize = lines.by_ref().take(line.checked_sub(1)?).map(str::len).sum();
    let line = lines.next()?;
    let (within, _) = line.char_indices().take(column.max(1)).last()?;
    Some(start + within)
}
