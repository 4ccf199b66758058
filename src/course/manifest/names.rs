//! Checks that a name in `kata.toml` stands for something, or that an id is new.

use super::entries::Name;
use super::error::{Checked, ManifestError};
use crate::course::{CHECKS, Kata, Part};
use crate::syntax::Signature;
use crate::text::suggestion;

/// The name, if it is among the known ones. `what` says what those are.
pub(super) fn one_of<'a>(
    name: &Name,
    what: &str,
    known: impl IntoIterator<Item = &'a String>,
) -> Checked<String> {
    let known: Vec<&str> = known.into_iter().map(String::as_str).collect();
    let text = name.get_ref();
    if !known.contains(&text.as_str()) {
        return Err(ManifestError::at(name, format!("`{text}` is not {what}; {}", suggestion(text, known))));
    }
    Ok(text.clone())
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

/// The name of one of the functions that the reference defines.
pub(super) fn reference_function(name: &Name, defined: &[Signature]) -> Checked<String> {
    one_of(name, "a function of the reference", defined.iter().map(|function| &function.name))
}

/// The name of a function that the part uses.
pub(super) fn used_function(name: &Name, part: &Part) -> Checked<String> {
    one_of(name, "in this part's `uses`", &part.uses)
}

/// The name of a public function of `checks.rs`.
pub(super) fn hook(name: &Name, kata: &Kata) -> Checked<String> {
    let what = format!("a `pub fn` in {}", kata.path("checks", CHECKS));
    one_of(name, &what, kata.hooks.iter().map(|hook| &hook.name))
}

/// A [`hook`] under a key that may be left out.
pub(super) fn optional_hook(name: Option<&Name>, kata: &Kata) -> Checked<Option<String>> {
    name.map(|name| hook(name, kata)).transpose()
}
