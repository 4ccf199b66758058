//! An error in `kata.toml`, with its place.

use crate::error::Error;
use crate::syntax;
use toml::Spanned;

/// What is wrong in the manifest, and where.
pub(super) struct ManifestError {
    /// The byte of the file at which the wrong value starts.
    pub(super) offset: usize,
    pub(super) message: String,
}

/// A value from the manifest, or what is wrong with it.
pub(super) type Checked<T> = Result<T, ManifestError>;

impl ManifestError {
    /// An error about this value.
    pub(super) fn at<T>(value: &Spanned<T>, message: impl Into<String>) -> ManifestError {
        ManifestError { offset: value.span().start, message: message.into() }
    }

    /// The error as a user sees it: with the path, the line's number and the line.
    pub(super) fn in_file(self, path: &str, text: &str) -> Error {
        let line = syntax::line_of(text, self.offset);
        let code = text.lines().nth(line - 1).unwrap_or_default();
        Error::Fault(format!("{path}:{line}: {}\n{line:>5} | {code}", self.message))
    }
}
