//! The code that is added to one file. The compiler may refuse any addition, and the rest then works without it.

use std::ops::Range;

/// How readily an addition is given up, the most readily first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Risk {
    /// It reads a variable after a statement. If that is a reference, its borrow now lasts longer.
    LongerBorrow,
    Small,
}

/// Pieces of text that stay or go together.
struct Addition {
    /// The written code in which it could cause an error.
    affects: Range<usize>,
    risk: Risk,
    is_kept: bool,
}

#[derive(Clone, Copy)]
pub(super) struct AdditionId(usize);

struct Piece {
    addition: usize,
    offset: usize,
    text: String,
}

pub(super) struct Additions {
    written: String,
    additions: Vec<Addition>,
    /// By their offsets, and at one offset in the order in which they were made.
    pieces: Vec<Piece>,
}

impl Additions {
    pub fn to(written: String) -> Additions {
        Additions { written, additions: Vec::new(), pieces: Vec::new() }
    }

    /// Starts an addition with its first piece, which has no line end.
    pub fn add(&mut self, offset: usize, text: String, affects: Range<usize>, risk: Risk) -> AdditionId {
        let id = AdditionId(self.additions.len());
        self.additions.push(Addition { affects, risk, is_kept: true });
        self.extend(id, offset, text);
        id
    }

    pub fn extend(&mut self, id: AdditionId, offset: usize, text: String) {
        let position = self.pieces.partition_point(|piece| piece.offset <= offset);
        self.pieces.insert(position, Piece { addition: id.0, offset, text });
    }

    fn kept_pieces(&self) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().filter(|piece| self.additions[piece.addition].is_kept)
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        let mut done = 0;
        for piece in self.kept_pieces() {
            text += &self.written[done..piece.offset];
            text += &piece.text;
            done = piece.offset;
        }
        text + &self.written[done..]
    }

    /// Gives up the likely causes of errors at these offsets of the [text](Self::text). False if there are none.
    pub fn give_up_causes(&mut self, errors: &[usize]) -> bool {
        let causes: Vec<usize> = errors.iter().flat_map(|offset| self.causes(*offset)).collect();
        for cause in &causes {
            self.additions[*cause].is_kept = false;
        }
        !causes.is_empty()
    }

    fn causes(&self, error: usize) -> Vec<usize> {
        let mut added = 0;
        for piece in self.kept_pieces() {
            let start = piece.offset + added;
            if error < start {
                break;
            }
            if error < start + piece.text.len() {
                return vec![piece.addition];
            }
            added += piece.text.len();
        }
        self.riskiest_around(error - added)
    }

    /// Of the additions that affect this offset of the written code, the riskiest of the nearest.
    fn riskiest_around(&self, offset: usize) -> Vec<usize> {
        let rank = |number: &usize| (self.additions[*number].affects.len(), self.additions[*number].risk);
        let mut around: Vec<usize> = (0..self.additions.len()).collect();
        around.retain(|number| {
            self.additions[*number].is_kept && self.additions[*number].affects.contains(&offset)
        });
        let first = around.iter().map(rank).min();
        around.retain(|number| Some(rank(number)) == first);
        around
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_costs_the_addition_that_it_is_in_or_else_the_riskiest_nearby() {
        let mut additions = Additions::to("one two".to_owned());
        additions.add(0, "A".to_owned(), 0..7, Risk::Small);
        additions.add(4, "B".to_owned(), 4..7, Risk::Small);
        additions.add(7, "C".to_owned(), 4..7, Risk::LongerBorrow);
        for (error, left) in [("two", "Aone Btwo"), ("A", "one Btwo"), ("two", "one two")] {
            assert!(additions.give_up_causes(&[additions.text().find(error).unwrap()]));
            assert_eq!(additions.text(), left);
        }
        assert!(!additions.give_up_causes(&[0]));
    }
}
