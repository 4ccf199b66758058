//! Why a hand-in is refused, and how large its files may be.

use crate::error::Error;
use crate::syntax::{self, Sources, balance};
use ra_ap_syntax::{AstNode, SyntaxKind, ast};

pub(crate) type ReadResult<T> = Result<T, ReadError>;

/// Why a hand-in was not read. No [`Error`] turns into this, so only this stage can blame the student.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ReadError {
    /// The hand-in has nothing that can be graded.
    #[error("{0}")]
    Refused(String),
    /// This machine failed to read it.
    #[error("{0}")]
    Fault(String),
}

impl From<ReadError> for Error {
    fn from(error: ReadError) -> Error {
        match error {
            ReadError::Refused(why) => Error::Usage(why),
            ReadError::Fault(why) => Error::Fault(why),
        }
    }
}

/// The most bytes in a file of code.
pub(crate) const LARGEST_SOURCE: u64 = 256 << 10;
/// The most bytes in a write-up.
pub(crate) const LARGEST_DOCUMENT: u64 = 64 << 20;
/// How deep code may nest or chain.
pub(crate) const DEEPEST_NESTING: usize = 2000;
const MOST_TOKENS: usize = 30_000;
const MOST_ITEMS: usize = 1000;
const MOST_MODULE_FILES: usize = 200;
const LARGEST_PACKAGE: usize = 1 << 20;

/// Refuses code that is too deep or too long.
/// The grader's own work on a file has no clock, so its size bounds that.
pub(super) fn require_within_limits(path: &str, text: &str) -> ReadResult<()> {
    if balance::depth(text) > DEEPEST_NESTING {
        return Err(ReadError::Refused(format!(
            "{path} nests or chains its code more than {DEEPEST_NESTING} deep; split the longest expression"
        )));
    }
    let root = syntax::parse(text);
    let items = root
        .descendants()
        .filter(|node| ast::Item::can_cast(node.kind()) && node.kind() != SyntaxKind::MACRO_CALL);
    if syntax::tokens(&root).count() > MOST_TOKENS || items.count().max(root.children().count()) > MOST_ITEMS
    {
        return Err(ReadError::Refused(format!(
            "{path} has more than {MOST_TOKENS} tokens or {MOST_ITEMS} items; remove what is not part of the work"
        )));
    }
    Ok(())
}

/// Refuses a package whose modules are too many or too large together. `path` names it in the error.
pub(super) fn require_package_within_limits(path: &str, modules: &Sources) -> ReadResult<()> {
    if modules.len() > MOST_MODULE_FILES || modules.values().map(String::len).sum::<usize>() > LARGEST_PACKAGE
    {
        return Err(ReadError::Refused(format!(
            "{path} leads to more than {MOST_MODULE_FILES} files or {} MiB of code; remove what is not part of the work",
            LARGEST_PACKAGE >> 20
        )));
    }
    Ok(())
}
