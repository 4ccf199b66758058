//! Validates one `[[part.check]]`, with its examples.
//!
//! A new kind of check gets an arm in [`action`]. A key that only it reads goes in [`refuse_keys_of_other_kinds`].

use super::entries::{CheckEntry, CheckKindName, Example, Name};
use super::package::{self, CargoLints};
use super::parse::{self, Checked, ManifestError};
use crate::course::{Action, Calls, Check, Comparison, Kata, Linter, Part, StandIn, Subject};
use crate::syntax::{Signature, literal};
use crate::text::counted;
use crate::wire::{Case, Value};
use toml::Spanned;

/// The check that an entry describes. `part` has the checks that come before it.
pub(super) fn check(
    entry: &CheckEntry,
    part: &Part,
    kata: &Kata,
    lint_levels: &CargoLints,
) -> Checked<Check> {
    require_something_to_run(entry, part)?;
    refuse_keys_of_other_kinds(entry)?;
    let id = if entry.kind == CheckKindName::Test {
        package::new_test_id(&entry.id, &part.checks, kata)?
    } else {
        parse::new_id(&entry.id, part.checks.iter().map(|check| &check.id))?
    };
    Ok(Check {
        id,
        title: entry.title.clone(),
        weight: weight(entry)?,
        hidden: entry.hidden,
        needs: needs(entry, part)?,
        action: action(entry, part, kata, lint_levels)?,
    })
}

/// A check runs the student's tests if its part is about them, and has cases if its kind calls a function.
fn require_something_to_run(entry: &CheckEntry, part: &Part) -> Checked<()> {
    let runs_tests = entry.kind == CheckKindName::Tests;
    let has_cases = entry.cases.is_some() || !entry.examples.is_empty();
    let judges_a_call = entry.holds.is_some() || entry.silent || entry.tolerance != 0.0;
    let message = if runs_tests != matches!(part.subject, Subject::Tests { .. }) {
        "a part with `tests_of` must have checks of the kind \"tests\", and no other part may have them"
    } else if entry.kind.has_cases() && !has_cases {
        "add `examples` or `cases`"
    } else if !entry.kind.has_cases() && (has_cases || judges_a_call) {
        "this kind of check calls no function; remove its `examples`, `cases`, `holds`, `silent` and `tolerance`"
    } else {
        return Ok(());
    };
    Err(ManifestError::at(&entry.id, message))
}

fn refuse_keys_of_other_kinds(entry: &CheckEntry) -> Checked<()> {
    let keys = [
        ("tally", entry.tally.is_some(), CheckKindName::Distribution),
        ("picture", entry.picture, CheckKindName::Distribution),
        ("allow", !entry.allow.is_empty(), CheckKindName::Clippy),
        ("deny", !entry.deny.is_empty(), CheckKindName::Clippy),
        ("snapshot", entry.snapshot.is_some(), CheckKindName::Dialogue),
        ("run", !entry.run.is_empty(), CheckKindName::Program),
        ("catches", !entry.catches.is_empty(), CheckKindName::Tests),
    ];
    for (key, is_there, kind) in keys {
        if is_there && entry.kind != kind {
            return Err(ManifestError::at(
                &entry.id,
                format!("`{key}` does nothing in this kind of check; remove it"),
            ));
        }
    }
    Ok(())
}

/// What the check does, with the keys that its kind needs.
fn action(entry: &CheckEntry, part: &Part, kata: &Kata, lint_levels: &CargoLints) -> Checked<Action> {
    let missing = |key: &str| ManifestError::at(&entry.id, format!("a check of this kind needs `{key}`"));
    match entry.kind {
        CheckKindName::Examples => {
            let expects_nothing = |example: &Example| example.returns.is_none() && example.panics.is_none();
            if let Some(bare) = entry.examples.iter().find(|example| expects_nothing(example.get_ref())) {
                return Err(ManifestError::at(bare, "give the example its `returns`, or `panics = true`"));
            }
            calls(entry, part, kata, Comparison::Stated)
        }
        CheckKindName::Property if entry.holds.is_none() => Err(missing("holds")),
        CheckKindName::Property => calls(entry, part, kata, Comparison::Stated),
        CheckKindName::Reference => calls(entry, part, kata, Comparison::Reference),
        CheckKindName::Distribution => {
            let Some(tally) = &entry.tally else { return Err(missing("tally")) };
            let tally = Box::new(parse::hook(tally, kata)?);
            calls(entry, part, kata, Comparison::Distribution { tally, is_drawn_when_passing: entry.picture })
        }
        CheckKindName::Dialogue => {
            if entry.examples.len() != 1 || entry.cases.is_some() {
                return Err(ManifestError::at(&entry.id, "a dialogue must have exactly one example"));
            }
            let Some(snapshot) = &entry.snapshot else { return Err(missing("snapshot")) };
            calls(entry, part, kata, Comparison::Dialogue { snapshot: parse::plain_id(snapshot)? })
        }
        CheckKindName::Tests if kata.package().is_some() => package::own_tests(entry, kata),
        CheckKindName::Tests if entry.catches.is_empty() => Err(missing("catches")),
        CheckKindName::Tests => {
            let mut wrong =
                entry.catches.iter().map(|name| parse::hook(name, kata)).collect::<Checked<Vec<_>>>()?;
            wrong.sort_by_key(|hook| hook.number);
            // The function of `tests_of` is the part's first helper.
            Ok(Action::StudentTests { of: Box::new(part.helpers[0].function.clone()), wrong })
        }
        CheckKindName::Test => Ok(Action::Test),
        CheckKindName::Compiles => Ok(Action::Compiles),
        CheckKindName::Program => Ok(Action::Program(package::runs(entry, kata)?)),
        CheckKindName::Clippy => Ok(Action::Lint(package::clippy(lint_levels, &entry.deny, &entry.allow)?)),
        CheckKindName::Rustfmt => Ok(Action::Lint(Linter::Rustfmt)),
    }
}

fn calls(entry: &CheckEntry, part: &Part, kata: &Kata, comparison: Comparison) -> Checked<Action> {
    if !(0.0..f64::INFINITY).contains(&entry.tolerance) {
        return Err(ManifestError::at(&entry.id, "`tolerance` must be a finite number, 0 or more"));
    }
    let function = parse::added_function(kata, &part.id).expect("a part with cases has added its function");
    let mut stand_ins = Vec::new();
    for (helper, hook) in &entry.stand_ins {
        stand_ins
            .push(StandIn { helper: parse::used_function(helper, part)?, hook: parse::hook(hook, kata)? });
    }
    let examples = entry.examples.iter().map(|example| case(example, part, &function.signature));
    Ok(Action::Calls(Box::new(Calls {
        examples: examples.collect::<Checked<_>>()?,
        function,
        generator: parse::optional_hook(entry.cases.as_ref(), kata)?,
        property: parse::optional_hook(entry.holds.as_ref(), kata)?,
        stand_ins,
        comparison,
        tolerance: entry.tolerance,
        silent: entry.silent,
        names: kata.names.clone(),
    })))
}

fn weight(entry: &CheckEntry) -> Checked<f64> {
    let Some(written) = &entry.weight else { return Ok(1.0) };
    let weight = *written.get_ref();
    if !weight.is_finite() || weight <= 0.0 {
        return Err(ManifestError::at(written, "a weight must be above 0"));
    }
    Ok(weight)
}

fn needs(entry: &CheckEntry, part: &Part) -> Checked<Vec<String>> {
    let mut needs = Vec::new();
    for id in &entry.needs {
        let earlier = part.checks.iter().map(|check| &check.id);
        let needed = &part.checks[parse::position(id, "an earlier check of this part", earlier)?];
        // A student's copy has no hidden checks, so a public one must work without them.
        if needed.hidden && !entry.hidden {
            return Err(ManifestError::at(
                id,
                "a public check can't need a hidden one; hide both, or neither",
            ));
        }
        needs.push(needed.id.clone());
    }
    Ok(needs)
}

/// The case that an example describes.
pub(super) fn case(spanned: &Spanned<Example>, part: &Part, function: &Signature) -> Checked<Case> {
    let example = spanned.get_ref();
    let args = arguments(spanned, function)?;
    let returns = expected_result(spanned)?;
    let mut scripts = Vec::new();
    for (helper, answers) in &example.script {
        scripts.push((parse::used_function(helper, part)?.signature.name, values(answers)?));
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
