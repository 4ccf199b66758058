//! Reads the text of `kata.toml` and looks up the names in it. Each error is worded for an author, with its line.

use super::entries::{FORMAT, Manifest, Name};
use crate::course::{CHECKS, Function, Hook, Kata, Part};
use crate::error::Error;
use crate::syntax::{self, Signature};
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

/// The name's place among the known ones. `what` says what those are.
pub(super) fn position<'a>(
    name: &Name,
    what: &str,
    known: impl IntoIterator<Item = &'a String>,
) -> Checked<usize> {
    let known: Vec<&str> = known.into_iter().map(String::as_str).collect();
    let text = name.get_ref();
    match known.iter().position(|it| it == text) {
        Some(at) => Ok(at),
        None => Err(ManifestError::at(name, format!("`{text}` is not {what}; {}", suggestion(text, known)))),
    }
}

/// The id, if it has only the characters that an id may have.
pub(super) fn plain_id(id: &Name) -> Checked<String> {
    let text = id.get_ref();
    if text.is_empty() || !text.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-') {
        return Err(ManifestError::at(id, "an id may have only letters, digits, `_` and `-`"));
    }
    Ok(text.clone())
}

/// The id, if it is plain and not taken.
pub(super) fn new_id<'a>(id: &Name, mut taken: impl Iterator<Item = &'a String>) -> Checked<String> {
    let text = plain_id(id)?;
    if taken.any(|other| *other == text) {
        return Err(ManifestError::at(id, format!("`{text}` is used twice; choose another id")));
    }
    Ok(text)
}

/// One of the functions that the reference defines.
pub(super) fn reference_function<'a>(name: &Name, defined: &'a [Signature]) -> Checked<&'a Signature> {
    Ok(&defined
        [position(name, "a function of the reference", defined.iter().map(|function| &function.name))?])
}

/// A function that the kata has added to its own.
pub(super) fn added_function(kata: &Kata, name: &str) -> Option<Function> {
    let number = kata.functions.iter().position(|function| function.name == name)?;
    Some(Function { number, signature: kata.functions[number].clone() })
}

/// A function that the part uses.
pub(super) fn used_function(name: &Name, part: &Part) -> Checked<Function> {
    let helpers = part.helper_names();
    let at = position(name, "in this part's `uses`", &helpers)?;
    Ok(part.helpers[at].function.clone())
}

/// A public function of `checks.rs`.
pub(super) fn hook(name: &Name, kata: &Kata) -> Checked<Hook> {
    let what = format!("a `pub fn` in {}", kata.path("checks", CHECKS));
    let number = position(name, &what, kata.hooks.iter().map(|hook| &hook.name))?;
    Ok(Hook { number, signature: kata.hooks[number].clone() })
}

/// A [`hook`] under a key that may be left out.
pub(super) fn optional_hook(name: Option<&Name>, kata: &Kata) -> Checked<Option<Hook>> {
    name.map(|name| hook(name, kata)).transpose()
}
