//! Why a hand-in is refused, and how large its files may be.

use crate::course::Kata;
use crate::course::package::SOURCE_FOLDER;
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

/// The limits on a hand-in's code. The grader's own work on a file has no clock, so its size bounds that.
#[derive(Clone, Copy)]
pub(super) struct SizeLimits {
    /// How many times the usual limits they are.
    factor: usize,
}

impl SizeLimits {
    pub const USUAL: SizeLimits = SizeLimits { factor: 1 };

    /// They grow with the code that the kata hands out, so that a large skeleton leaves room for work.
    pub fn of(kata: &Kata) -> SizeLimits {
        let is_code = |name: &str| name.starts_with(SOURCE_FOLDER) && name.ends_with(".rs");
        let code = kata.split.public_files.iter().filter(|(name, _)| is_code(name));
        let sizes: Vec<usize> = code.map(|(_, bytes)| bytes.len()).collect();
        let largest = sizes.iter().max().unwrap_or(&0);
        let steps =
            (largest / (32 << 10)).max(sizes.iter().sum::<usize>() / (256 << 10)).max(sizes.len() / 100);
        SizeLimits { factor: 1 + steps }
    }

    pub fn largest_source(self) -> u64 {
        LARGEST_SOURCE * self.factor as u64
    }

    /// Refuses code that is too deep or too long.
    pub fn require_of_file(self, path: &str, text: &str) -> ReadResult<()> {
        require_shallow(path, text)?;
        let (most_tokens, most_items) = (MOST_TOKENS * self.factor, MOST_ITEMS * self.factor);
        let root = syntax::parse(text);
        let items = root
            .descendants()
            .filter(|node| ast::Item::can_cast(node.kind()) && node.kind() != SyntaxKind::MACRO_CALL);
        if syntax::tokens(&root).count() > most_tokens
            || items.count().max(root.children().count()) > most_items
        {
            return Err(ReadError::Refused(format!(
                "{path} has more than {most_tokens} tokens or {most_items} items; remove what is not part of the work"
            )));
        }
        Ok(())
    }

    /// Refuses modules that are too many or too large together. `path` names them in the error.
    pub fn require_of_modules(self, path: &str, modules: &Sources) -> ReadResult<()> {
        let (most_files, most_bytes) = (MOST_MODULE_FILES * self.factor, LARGEST_PACKAGE * self.factor);
        if modules.len() > most_files || modules.values().map(String::len).sum::<usize>() > most_bytes {
            return Err(ReadError::Refused(format!(
                "{path} leads to more than {most_files} files or {} MiB of code; remove what is not part of the work",
                most_bytes >> 20
            )));
        }
        Ok(())
    }
}

/// The parser recurses, so this comes before it.
pub(super) fn require_shallow(path: &str, text: &str) -> ReadResult<()> {
    if balance::depth(text) > DEEPEST_NESTING {
        return Err(ReadError::Refused(format!(
            "{path} nests or chains its code more than {DEEPEST_NESTING} deep; split the longest expression"
        )));
    }
    Ok(())
}
