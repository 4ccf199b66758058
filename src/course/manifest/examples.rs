//! Turns one of a check's `examples` into a case.

use super::entries::{Example, Name};
use super::names;
use super::parse::{Checked, ManifestError};
use crate::course::Part;
use crate::syntax::{Signature, literal};
use crate::text::counted;
use crate::wire::{Case, Value};
use toml::Spanned;

/// The case that an example describes.
pub(super) fn case(spanned: &Spanned<Example>, part: &Part, function: &Signature) -> Checked<Case> {
    let example = spanned.get_ref();
    let args = arguments(spanned, function)?;
    let returns = expected_result(spanned)?;
    let mut scripts = Vec::new();
    for (helper, answers) in &example.script {
        scripts.push((names::used_function(helper, part)?.signature.name, values(answers)?));
    }
    let case = Case {
        args,
        typed: example.typed.clone(),
        scripts: scripts.into_iter().collect(),
        returns,
        times: example.times.unwrap_or(1).max(1),
    };
    match expected_panic(example)? {
        None => Ok(case),
        Some(words) if case.returns.is_none() => Ok(case.panicking(words)),
        Some(_) => Err(ManifestError::at(
            spanned,
            "a call that panics returns nothing; remove `returns` or `panics`",
        )),
    }
}

/// The words that the panic's message must contain, if the example expects one.
fn expected_panic(example: &Example) -> Checked<Option<&str>> {
    let Some(written) = &example.panics else { return Ok(None) };
    match written.get_ref() {
        toml::Value::Boolean(true) => Ok(Some("")),
        toml::Value::String(words) => Ok(Some(words)),
        _ => {
            Err(ManifestError::at(written, "`panics` must be `true`, or some words of the message in quotes"))
        }
    }
}

fn arguments(example: &Spanned<Example>, function: &Signature) -> Checked<Vec<Value>> {
    let args = match &example.get_ref().args {
        Some(text) => values(text)?,
        None => Vec::new(),
    };
    let wanted = function.inputs().count();
    if args.len() != wanted {
        let message =
            format!("`{}` takes {}, not counting a generator", function.name, counted(wanted, "argument"));
        return Err(ManifestError::at(example, message));
    }
    Ok(args)
}

fn expected_result(example: &Spanned<Example>) -> Checked<Option<Value>> {
    let Some(text) = &example.get_ref().returns else { return Ok(None) };
    let mut values = values(text)?;
    if values.len() != 1 {
        return Err(ManifestError::at(example, "`returns` must be one value"));
    }
    Ok(values.pop())
}

fn values(text: &Name) -> Checked<Vec<Value>> {
    let advice = "write plain Rust values with commas between, such as 3, \"text\", [1, 2], Some(0.5); a map is [(key, value)]";
    literal::parse_list(text.get_ref()).ok_or_else(|| ManifestError::at(text, advice))
}
