//! Validates one `[[part.check]]`.
//!
//! A new kind of check gets an arm in [`kind`]. A key that only it reads goes in [`refuse_keys_of_other_kinds`].

use super::entries::{CheckEntry, CheckKindName, Example};
use super::error::{Checked, ManifestError};
use super::{examples, names, package};
use crate::course::{Cases, Check, CheckKind, Kata, Part, Subject, Tests};
use std::collections::BTreeMap;

/// The check that an entry describes. `part` has the checks that come before it.
pub(super) fn check(entry: &CheckEntry, part: &Part, kata: &Kata) -> Checked<Check> {
    if entry.kind.needs_package() {
        package::require_package(&entry.id, kata)?;
        refuse_cases(entry)?;
    } else {
        require_something_to_run(entry, part)?;
    }
    refuse_keys_of_other_kinds(entry)?;
    let kind = kind(entry, kata)?;
    let weight = weight(entry)?;
    if !(0.0..f64::INFINITY).contains(&entry.tolerance) {
        return Err(ManifestError::at(&entry.id, "`tolerance` must be a finite number, 0 or more"));
    }
    refuse_hidden_needs(entry, part)?;
    let id = if entry.kind == CheckKindName::Test {
        package::new_test_id(&entry.id, &part.checks, kata)?
    } else {
        names::new_id(&entry.id, part.checks.iter().map(|check| &check.id))?
    };
    Ok(Check {
        id,
        title: entry.title.clone(),
        weight,
        hidden: entry.hidden,
        needs: needs(entry, part)?,
        kind,
        cases: cases(entry, part, kata)?,
        stand_ins: stand_ins(entry, part, kata)?,
        holds: names::optional_hook(entry.holds.as_ref(), kata)?,
        tolerance: entry.tolerance,
        silent: entry.silent,
    })
}

/// A check runs either the student's tests or some cases, as its part's subject says.
fn require_something_to_run(entry: &CheckEntry, part: &Part) -> Checked<()> {
    let runs_tests = entry.kind == CheckKindName::Tests;
    if runs_tests != matches!(part.subject, Subject::Tests { .. }) {
        let message =
            "a part with `tests_of` must have checks of the kind \"tests\", and no other part may have them";
        return Err(ManifestError::at(&entry.id, message));
    }
    if !runs_tests && entry.cases.is_none() && entry.examples.is_empty() {
        return Err(ManifestError::at(&entry.id, "add `examples` or `cases`"));
    }
    Ok(())
}

fn refuse_cases(entry: &CheckEntry) -> Checked<()> {
    if entry.cases.is_some() || entry.holds.is_some() || !entry.examples.is_empty() {
        let message = "this kind of check calls no function; remove its `examples`, `cases` and `holds`";
        return Err(ManifestError::at(&entry.id, message));
    }
    Ok(())
}

fn refuse_keys_of_other_kinds(entry: &CheckEntry) -> Checked<()> {
    let only_for = |kind: CheckKindName, key: &str| {
        if entry.kind == kind {
            return Ok(());
        }
        Err(ManifestError::at(&entry.id, format!("`{key}` does nothing in this kind of check; remove it")))
    };
    if entry.tally.is_some() {
        only_for(CheckKindName::Distribution, "tally")?;
    }
    if !entry.allow.is_empty() {
        only_for(CheckKindName::Clippy, "allow")?;
    }
    if !entry.deny.is_empty() {
        only_for(CheckKindName::Clippy, "deny")?;
    }
    if entry.picture {
        only_for(CheckKindName::Distribution, "picture")?;
    }
    if entry.snapshot.is_some() {
        only_for(CheckKindName::Dialogue, "snapshot")?;
    }
    if !entry.run.is_empty() {
        only_for(CheckKindName::Program, "run")?;
    }
    if !entry.catches.is_empty() {
        only_for(CheckKindName::Tests, "catches")?;
    }
    Ok(())
}

/// The check's kind, with the keys that this kind needs.
fn kind(entry: &CheckEntry, kata: &Kata) -> Checked<CheckKind> {
    let missing = |key: &str| ManifestError::at(&entry.id, format!("a check of this kind needs `{key}`"));
    match entry.kind {
        CheckKindName::Examples => {
            let expects_nothing = |example: &Example| example.returns.is_none() && example.panics.is_none();
            if let Some(bare) = entry.examples.iter().find(|example| expects_nothing(example.get_ref())) {
                return Err(ManifestError::at(bare, "give the example its `returns`, or `panics = true`"));
            }
            Ok(CheckKind::Stated)
        }
        CheckKindName::Property => {
            if entry.holds.is_none() {
                return Err(missing("holds"));
            }
            Ok(CheckKind::Stated)
        }
        // `CheckKind` is released, so what these do is in `PackageCheck`.
        CheckKindName::Test
        | CheckKindName::Compiles
        | CheckKindName::Program
        | CheckKindName::Clippy
        | CheckKindName::Rustfmt => Ok(CheckKind::Stated),
        CheckKindName::Reference => Ok(CheckKind::Reference),
        CheckKindName::Distribution => {
            let Some(tally) = &entry.tally else { return Err(missing("tally")) };
            Ok(CheckKind::Distribution { tally: names::hook(tally, kata)?, picture: entry.picture })
        }
        CheckKindName::Dialogue => {
            if entry.examples.len() != 1 || entry.cases.is_some() {
                return Err(ManifestError::at(&entry.id, "a dialogue must have exactly one example"));
            }
            let Some(snapshot) = &entry.snapshot else { return Err(missing("snapshot")) };
            Ok(CheckKind::Dialogue { snapshot: names::plain_id(snapshot)? })
        }
        CheckKindName::Tests => {
            if entry.catches.is_empty() {
                return Err(missing("catches"));
            }
            let catches = entry.catches.iter().map(|name| names::hook(name, kata)).collect::<Checked<_>>()?;
            Ok(CheckKind::Tests(Tests { catches }))
        }
    }
}

fn weight(entry: &CheckEntry) -> Checked<f64> {
    let Some(written) = &entry.weight else { return Ok(1.0) };
    let weight = *written.get_ref();
    if !weight.is_finite() || weight <= 0.0 {
        return Err(ManifestError::at(written, "a weight must be above 0"));
    }
    Ok(weight)
}

/// A student's copy has no hidden checks, so a public one must work without them.
fn refuse_hidden_needs(entry: &CheckEntry, part: &Part) -> Checked<()> {
    if entry.hidden {
        return Ok(());
    }
    for needed in &entry.needs {
        if part.checks.iter().any(|check| check.hidden && check.id == *needed.get_ref()) {
            return Err(ManifestError::at(
                needed,
                "a public check can't need a hidden one; hide both, or neither",
            ));
        }
    }
    Ok(())
}

fn needs(entry: &CheckEntry, part: &Part) -> Checked<Vec<String>> {
    let mut needs = Vec::new();
    for id in &entry.needs {
        let earlier = part.checks.iter().map(|check| &check.id);
        needs.push(names::one_of(id, "an earlier check of this part", earlier)?);
    }
    Ok(needs)
}

fn cases(entry: &CheckEntry, part: &Part, kata: &Kata) -> Checked<Cases> {
    let mut written = Vec::new();
    for example in &entry.examples {
        written.push(examples::case(example, part, kata)?);
    }
    Ok(Cases { written, generator: names::optional_hook(entry.cases.as_ref(), kata)? })
}

fn stand_ins(entry: &CheckEntry, part: &Part, kata: &Kata) -> Checked<BTreeMap<String, String>> {
    let mut stand_ins = BTreeMap::new();
    for (function, hook) in &entry.stand_ins {
        stand_ins.insert(names::used_function(function, part)?, names::hook(hook, kata)?);
    }
    Ok(stand_ins)
}
