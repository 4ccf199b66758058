//! Comments on lines of a student's code.

use super::marks::Marks;
use super::row::Row;

/// A comment on a line, as it is shown with the current hand-in.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LineComment {
    /// A key of `Graded::sources`.
    pub(crate) file: String,
    /// Counted from 1. Where the code is now, or where it was if it has changed.
    pub(crate) line: usize,
    /// The whole line, as the marker saw it.
    pub(crate) code: String,
    pub(crate) text: String,
    /// Whether the hand-in no longer has that line.
    pub(crate) has_changed: bool,
}

impl Marks {
    /// The comments on the row's code, in the order of their files and lines.
    pub(super) fn line_comments(&self, _row: &Row) -> Vec<LineComment> {
        Vec::new()
    }
}
