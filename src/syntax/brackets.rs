//! Which tokens are brackets.

use ra_ap_syntax::{SyntaxKind, T};

/// One side of a pair of `{}`, `()` or `[]`.
#[derive(Clone, Copy)]
pub(super) enum Bracket {
    Opening,
    Closing,
}

impl Bracket {
    pub(super) fn of(kind: SyntaxKind) -> Option<Bracket> {
        match kind {
            T!['{'] | T!['('] | T!['['] => Some(Bracket::Opening),
            T!['}'] | T![')'] | T![']'] => Some(Bracket::Closing),
            _ => None,
        }
    }
}

/// What a token adds to the number of open brackets.
pub fn bracket_step(kind: SyntaxKind) -> isize {
    match Bracket::of(kind) {
        Some(Bracket::Opening) => 1,
        Some(Bracket::Closing) => -1,
        None => 0,
    }
}

/// Whether the two brackets are a pair.
pub(super) fn is_pair(opening: SyntaxKind, closing: SyntaxKind) -> bool {
    matches!((opening, closing), (T!['{'], T!['}']) | (T!['('], T![')']) | (T!['['], T![']']))
}
