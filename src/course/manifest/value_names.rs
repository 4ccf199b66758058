//! Validates the `names` of each part.

use super::entries::{Manifest, Name, PartEntry};
use super::parse::{Checked, ManifestError};
use crate::course::value_names::{RESULT, ValueName, ValueNames};
use crate::course::{GIVEN, Kata};
use crate::syntax::{self, Signature, literal};
use crate::text::suggestion;
use crate::wire::Value;
use ra_ap_syntax::{AstNode, ast};
use std::collections::BTreeMap;

pub(super) fn of(manifest: &Manifest, kata: &Kata, defined: &[Signature]) -> Checked<ValueNames> {
    let mut names = Vec::new();
    for part in &manifest.part {
        for (place, constants) in &part.names {
            require_place(part, place, defined)?;
            names.extend(names_of_place(part, place, constants, kata)?);
        }
    }
    Ok(ValueNames { names })
}

/// A key of `names` must be a parameter of the part's function, or its result.
fn require_place(part: &PartEntry, place: &Name, defined: &[Signature]) -> Checked<()> {
    let Some(function) = defined.iter().find(|function| function.name == *part.id.get_ref()) else {
        return Err(ManifestError::at(place, "only a part that is a function can have `names`"));
    };
    let places: Vec<&str> = function.inputs().map(|param| param.name.as_str()).chain([RESULT]).collect();
    let place_name = place.get_ref().as_str();
    if places.contains(&place_name) {
        return Ok(());
    }
    let advice = suggestion(place_name, places);
    Err(ManifestError::at(place, format!("`{}` has no parameter `{place_name}`; {advice}", function.name)))
}

fn names_of_place(
    part: &PartEntry,
    place: &Name,
    constants: &[Name],
    kata: &Kata,
) -> Checked<Vec<ValueName>> {
    let mut names: Vec<ValueName> = Vec::new();
    for constant in constants {
        let value = value_of(constant, kata)?;
        if let Some(earlier) = names.iter().find(|earlier| earlier.value == value) {
            let message = format!("`{}` has the same value; list only one of them", earlier.constant);
            return Err(ManifestError::at(constant, message));
        }
        names.push(ValueName {
            function: part.id.get_ref().clone(),
            place: place.get_ref().clone(),
            constant: constant.get_ref().clone(),
            value,
        });
    }
    Ok(names)
}

/// The value that `given.rs` gives a constant.
fn value_of(constant: &Name, kata: &Kata) -> Checked<Value> {
    let name = constant.get_ref();
    let constants = given_constants(kata);
    let Some(expression) = constants.get(name) else {
        // `suggestion` compares in lower case, which would make every letter of a constant differ.
        let nearest = constants.keys().find(|known| strsim::damerau_levenshtein(name, known) <= 1);
        let advice = nearest.map_or(String::new(), |nearest| format!("; did you mean `{nearest}`?"));
        return Err(ManifestError::at(constant, format!("{GIVEN} has no constant `{name}`{advice}")));
    };
    match literal::parse(expression) {
        None | Some(Value::Named(_)) => Err(ManifestError::at(
            constant,
            format!("give `{name}` a plain value in {GIVEN}, such as 3 or 'x'"),
        )),
        Some(value) => Ok(value),
    }
}

/// The text after the `=` of each constant in `given.rs`, by the constant's name.
fn given_constants(kata: &Kata) -> BTreeMap<String, String> {
    let mut constants = BTreeMap::new();
    let given = syntax::parse(kata.trusted(GIVEN).unwrap_or_default());
    for constant in given.children().filter_map(ast::Const::cast) {
        if let Some(name) = syntax::name_of(constant.syntax())
            && let Some(body) = constant.body()
        {
            constants.insert(name, body.to_string());
        }
    }
    constants
}
