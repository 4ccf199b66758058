//! Validates each `[[part]]`.

use super::entries::{Name, PartEntry};
use super::error::{Checked, ManifestError};
use super::{checks, names, near_miss, package};
use crate::course::package::{DRIVERS, LIBRARY};
use crate::course::{GIVEN, Kata, Part, Subject};
use crate::syntax::Signature;

/// Adds the parts to the kata, with the functions that they name. `defined` is every function of the reference.
pub(super) fn add_all(entries: &[PartEntry], kata: &mut Kata, defined: &[Signature]) -> Checked<()> {
    for entry in entries {
        let part = part(entry, kata, defined)?;
        kata.parts.push(part);
    }
    add_indirect_uses(&mut kata.parts);
    for (entry, part) in entries.iter().zip(&kata.parts) {
        if part.uses.contains(&part.id) {
            return Err(ManifestError::at(
                &entry.id,
                "this part uses itself, through other parts; remove one `uses` from the cycle",
            ));
        }
    }
    Ok(())
}

fn part(entry: &PartEntry, kata: &mut Kata, defined: &[Signature]) -> Checked<Part> {
    let id = names::new_id(&entry.id, kata.parts.iter().map(|part| &part.id))?;
    if !(0.0..1e6).contains(entry.points.get_ref()) {
        return Err(ManifestError::at(&entry.points, "`points` must be a number, 0 or more"));
    }
    let subject = subject(entry, kata, defined)?;
    let mut uses = Vec::new();
    for name in entry.tests_of.iter().chain(&entry.uses) {
        uses.push(add_function(name, kata, defined)?);
    }
    let mut part = Part {
        id,
        points: *entry.points.get_ref(),
        extra: entry.extra,
        withheld_weight: entry.withheld_weight.max(0.0),
        subject,
        uses,
        accepts: names::optional_hook(entry.accepts.as_ref(), kata)?,
        hints: entry.hints.clone(),
        faults: entry.fault.iter().map(near_miss::planted_bug).collect(),
        checks: package::test_checks(entry, kata)?,
    };
    let has_checks = !entry.check.is_empty() || !part.checks.is_empty() || part.withheld_weight > 0.0;
    if part.is_manual() == has_checks {
        return Err(ManifestError::at(
            &entry.id,
            "a part must have either `manual` or at least one [[part.check]]",
        ));
    }
    for check_entry in &entry.check {
        let check = checks::check(check_entry, &part, kata)?;
        part.checks.push(check);
    }
    Ok(part)
}

fn subject(entry: &PartEntry, kata: &mut Kata, defined: &[Signature]) -> Checked<Subject> {
    if let Some(file) = &entry.manual {
        return Ok(Subject::Manual { file: file.clone() });
    }
    if kata.is_package() {
        return package_subject(entry, kata, defined);
    }
    if let Some(tested) = &entry.tests_of {
        return Ok(Subject::Tests { of: add_function(tested, kata, defined)? });
    }
    let id = add_function(&entry.id, kata, defined)?;
    if kata.function(&id).is_some_and(|function| function.file == GIVEN) {
        let message = format!(
            "`{id}` is in {GIVEN}, which students do not edit; make a part of a function that they write"
        );
        return Err(ManifestError::at(&entry.id, message));
    }
    Ok(Subject::Function)
}

/// A part of a package has any id. If one of its checks calls a function, that is the driver of this name.
fn package_subject(entry: &PartEntry, kata: &mut Kata, defined: &[Signature]) -> Checked<Subject> {
    if let Some(name) = entry.tests_of.iter().chain(&entry.uses).next() {
        return Err(ManifestError::at(name, "a package has no stand-ins, so remove `uses` and `tests_of`"));
    }
    if entry.check.iter().any(|check| !check.kind.needs_package()) {
        if kata.root_file != LIBRARY {
            return Err(ManifestError::at(
                &entry.id,
                format!("a driver calls a library; add {LIBRARY} to the kata"),
            ));
        }
        let what = format!("a function in {}", kata.path("checks", DRIVERS));
        names::one_of(&entry.id, &what, defined.iter().map(|function| &function.name))?;
        add_function(&entry.id, kata, defined)?;
    }
    Ok(Subject::Function)
}

/// Adds a function of the reference to the kata's functions, once, and returns its name.
fn add_function(name: &Name, kata: &mut Kata, defined: &[Signature]) -> Checked<String> {
    let name = names::reference_function(name, defined)?;
    if kata.function(&name).is_none()
        && let Some(function) = defined.iter().find(|function| function.name == name)
    {
        kata.functions.push(function.clone());
    }
    Ok(name)
}

/// Adds to each part's `uses` the functions that those use in turn.
fn add_indirect_uses(parts: &mut [Part]) {
    let direct: std::collections::BTreeMap<String, Vec<String>> =
        parts.iter().map(|part| (part.id.clone(), part.uses.clone())).collect();
    for part in parts {
        let mut next = 0;
        while let Some(used) = part.uses.get(next) {
            next += 1;
            let Some(further) = direct.get(used) else { continue };
            for name in further {
                if !part.uses.contains(name) {
                    part.uses.push(name.clone());
                }
            }
        }
    }
}
