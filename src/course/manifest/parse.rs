//! Reads the text of `kata.toml`, and words its errors for an author, each with its line.

use super::entries::{FORMAT, Manifest};
use crate::error::Error;
use crate::syntax;
use crate::text::suggestion;
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, Deserializer};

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

/// The one key that every format has.
#[derive(serde::Deserialize)]
struct Versioned {
    format: Spanned<u32>,
}

/// The kata's place in the course. It is a key at the top, so the rest of the text is not read or checked.
pub(crate) fn order_in(text: &str) -> Option<u32> {
    let top = text.split("\n[").next()?;
    top.parse::<toml::Table>().ok()?.get("order")?.as_integer()?.try_into().ok()
}

/// The manifest, if it has the right keys and a format that this grader reads, and the table that it was read from.
pub(super) fn manifest(text: &str) -> Checked<(Manifest, DeTable<'_>)> {
    let worded = |error: toml::de::Error| ManifestError {
        offset: error.span().unwrap_or_default().start,
        message: reworded(error.message()),
    };
    let table = DeTable::parse(text).map_err(worded)?;
    let manifest = Manifest::deserialize(Deserializer::from(table.clone()));
    match &manifest {
        Ok(manifest) => require_known_format(&manifest.format)?,
        // Another format has other keys, so its number is the better thing to report.
        Err(_) => {
            toml::from_str(text).map_or(Ok(()), |file: Versioned| require_known_format(&file.format))?
        }
    }
    Ok((manifest.map_err(worded)?, table.into_inner()))
}

fn require_known_format(format: &Spanned<u32>) -> Checked<()> {
    if !(1..=FORMAT).contains(format.get_ref()) {
        let message = format!("this grader reads formats 1 to {FORMAT}; upgrade it to read another");
        return Err(ManifestError::at(format, message));
    }
    Ok(())
}

/// A message of serde's, such as "unknown field `a`, expected one of `b`, `c`", in the words of our manual.
fn reworded(message: &str) -> String {
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    if let Some((unknown, _)) = message.split_once(", expected")
        && unknown.starts_with("unknown")
        && let [name, known @ ..] = &quoted[..]
    {
        return format!("{}; {}", unknown.replace("field", "key"), suggestion(name, known.iter().copied()));
    }
    message.replace("missing field", "add the key")
}
