//! Validates each `[[part]]`.

use super::checks;
use super::entries::{Manual, Name, PartEntry};
use super::package::{self, CargoLints};
use super::parse::{self, Checked, ManifestError};
use crate::course::package::{DRIVERS, LIBRARY, TESTS_FOLDER};
use crate::course::{Form, Function, GIVEN, Helper, Kata, Part, Subject};
use crate::syntax::Signature;

/// Adds the parts to the kata, with the functions that they name. `defined` is every function of the reference.
pub(super) fn add_all(
    entries: &[PartEntry],
    kata: &mut Kata,
    defined: &[Signature],
    lints: &CargoLints,
) -> Checked<()> {
    for entry in entries {
        let mut part = without_checks(entry, kata, defined)?;
        part.checks = package::test_checks(entry, kata)?;
        let has_checks = !entry.check.is_empty() || !part.checks.is_empty() || part.withheld_weight > 0.0;
        if part.is_manual() == has_checks {
            return Err(ManifestError::at(
                &entry.id,
                "a part must have either `manual` or at least one [[part.check]]",
            ));
        }
        for check_entry in &entry.check {
            let check = checks::check(check_entry, &part, kata, lints)?;
            part.checks.push(check);
        }
        kata.parts.push(part);
    }
    let direct = kata.parts.clone();
    for (entry, part) in entries.iter().zip(&mut kata.parts) {
        add_indirect_helpers(&mut part.helpers, &direct);
        if part.uses(&part.id) {
            let message = "this part uses itself, through other parts; remove one `uses` from the cycle";
            return Err(ManifestError::at(&entry.id, message));
        }
    }
    Ok(())
}

fn without_checks(entry: &PartEntry, kata: &mut Kata, defined: &[Signature]) -> Checked<Part> {
    let id = parse::new_id(&entry.id, kata.parts.iter().map(|part| &part.id))?;
    if !(0.0..1e6).contains(entry.points.get_ref()) {
        return Err(ManifestError::at(&entry.points, "`points` must be a number, 0 or more"));
    }
    let lacks_fix = entry.fault.iter().find(|bug| bug.fix.is_none() && !bug.inside_loop);
    if let (Some(bug), Some(_)) = (lacks_fix, kata.near_miss) {
        let message = format!("with `near_miss`, the planted bug `{}` needs a `fix`", bug.code);
        return Err(ManifestError::at(&entry.id, message));
    }
    let (subject, file) = subject_and_file(entry, kata, defined)?;
    let mut helpers = Vec::new();
    let tested = entry.tests_of.as_ref().filter(|_| kata.package().is_none());
    for name in tested.into_iter().chain(&entry.uses) {
        let function = add_function(name, kata, defined)?;
        helpers.push(Helper { is_given: function.signature.file == GIVEN, function, accepts: None });
    }
    Ok(Part {
        id,
        points: *entry.points.get_ref(),
        extra: entry.extra,
        withheld_weight: entry.withheld_weight.max(0.0),
        subject,
        file,
        helpers,
        accepts: parse::optional_hook(entry.accepts.as_ref(), kata)?,
        hints: entry.hints.clone(),
        bugs: entry.fault.clone(),
        checks: Vec::new(),
        rules: Vec::new(),
    })
}

fn subject_and_file(entry: &PartEntry, kata: &mut Kata, defined: &[Signature]) -> Checked<(Subject, String)> {
    let first_file =
        if kata.is_student_file(&kata.root_file) { &kata.root_file } else { &kata.student_files[0] };
    let first_file = first_file.clone();
    match &entry.manual {
        Some(Manual::File(file)) => return Ok((Subject::Manual, file.clone())),
        Some(Manual::Code(true)) => return Ok((Subject::MarkedCode, first_file)),
        Some(Manual::Code(false)) | None => {}
    }
    if let Form::Package(_) = kata.form {
        if let Some(of) = &entry.tests_of {
            return Ok((Subject::Tests { of: of.get_ref().clone() }, first_file));
        }
        add_driver(entry, kata, defined)?;
        return Ok((Subject::AllCode, file_beside_tests(entry, kata).unwrap_or(first_file)));
    }
    let Signature { name, file, .. } =
        add_function(entry.tests_of.as_ref().unwrap_or(&entry.id), kata, defined)?.signature;
    if entry.tests_of.is_some() {
        return Ok((Subject::Tests { of: name }, file));
    }
    if file == GIVEN {
        let message = format!(
            "`{name}` is in {GIVEN}, which students do not edit; make a part of a function that they write"
        );
        return Err(ManifestError::at(&entry.id, message));
    }
    Ok((Subject::Function, file))
}

/// The student's file in `tests/` that has the part's first test.
fn file_beside_tests(entry: &PartEntry, kata: &Kata) -> Option<String> {
    let file = format!("{TESTS_FOLDER}{}.rs", entry.tests.first()?.get_ref().split("::").next()?);
    kata.is_student_file(&file).then_some(file)
}

/// A part of a package has any id. If one of its checks has cases, they are for the driver of this name.
fn add_driver(entry: &PartEntry, kata: &mut Kata, defined: &[Signature]) -> Checked<()> {
    if !entry.check.iter().any(|check| check.kind.has_cases()) {
        return Ok(());
    }
    if kata.root_file != LIBRARY {
        return Err(ManifestError::at(
            &entry.id,
            format!("a driver calls a library; add {LIBRARY} to the kata"),
        ));
    }
    let what = format!("a function in {}", kata.path("checks", DRIVERS));
    parse::position(&entry.id, &what, defined.iter().map(|function| &function.name))?;
    add_function(&entry.id, kata, defined)?;
    Ok(())
}

/// Adds a function of the reference to the kata's functions, once.
fn add_function(name: &Name, kata: &mut Kata, defined: &[Signature]) -> Checked<Function> {
    let signature = parse::reference_function(name, defined)?.clone();
    if let Some(known) = parse::added_function(kata, &signature.name) {
        return Ok(known);
    }
    kata.functions.push(signature.clone());
    Ok(Function { number: kata.functions.len() - 1, signature })
}

/// Adds the helpers that these use in turn, and gives each the `accepts` of its own part.
fn add_indirect_helpers(helpers: &mut Vec<Helper>, parts: &[Part]) {
    let mut next = 0;
    while let Some(helper) = helpers.get_mut(next) {
        next += 1;
        let Some(own_part) = parts.iter().find(|part| part.id == helper.function.name()) else { continue };
        helper.accepts = own_part.accepts.clone();
        for further in &own_part.helpers {
            if helpers.iter().all(|known| known.function.number != further.function.number) {
                helpers.push(further.clone());
            }
        }
    }
}
