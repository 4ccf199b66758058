//! What a search of an upload finds, and what each kind of search asks about a file.

use super::encoding::{Decoded, decode};
use super::limits::LARGEST_SOURCE;
use super::names::Fit;
use super::upload::Entry;
use crate::error::{Error, Result};

/// How many files or folders are opened to see what they define.
pub(super) const MOST_INSPECTED: usize = 100;
pub(super) const MOST_RIVALS: usize = 3;

/// The code that an upload holds for one kata.
#[derive(Default)]
pub(super) struct Work {
    pub sources: Vec<Source>,
    pub notes: Vec<String>,
    /// How sure it is that the code is for this kata. `None` if nothing says so.
    pub fit: Option<Fit>,
}

/// A file to grade.
pub(super) struct Source {
    /// The kata's name for it.
    pub file: String,
    pub path: String,
    pub decoded: Decoded,
    /// Other files that could have been meant, and that differ.
    pub rivals: Vec<String>,
}

/// A file or an archive that may hold the work, and can't be read.
pub(super) struct Unread {
    pub path: String,
    pub why: String,
}

pub(super) fn text_of(entry: &Entry) -> Result<Decoded> {
    let decoded = decode(&entry.bytes(LARGEST_SOURCE)?);
    let is_document = ["{\\rtf", "%PDF", "PK\u{3}\u{4}"].iter().any(|magic| decoded.text.starts_with(magic));
    if is_document || decoded.text.matches('\0').count() > 8 {
        return Err(Error::Usage(format!(
            "{} is not plain text; save the code from a code editor",
            entry.path
        )));
    }
    Ok(decoded)
}

/// Whether the text is empty, or is the skeleton but for its layout and its lines of comment.
pub(super) fn is_untouched(text: &str, skeleton: Option<&str>) -> bool {
    let code_of = |text: &str| -> String {
        let lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        lines.flat_map(str::split_whitespace).collect()
    };
    let code = code_of(text);
    code.is_empty() || skeleton.is_some_and(|skeleton| code_of(skeleton) == code)
}
