//! Checks that a name in `kata.toml` stands for something, or that an id is new.

use super::entries::Name;
use super::parse::{Checked, ManifestError};
use crate::course::{CHECKS, Function, Hook, Kata, Part};
use crate::syntax::Signature;
use crate::text::suggestion;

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
