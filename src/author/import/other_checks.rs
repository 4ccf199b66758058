//! Adds the checks for a task that tests don't cover: to make the code compile, to print something, or to fix warnings.

use super::kata_toml::{OtherCheck, Settings};
use super::trial::{Code, Trial};
use super::{Notes, folder};
use crate::course::package::{PROGRAM, rust_files};
use crate::error::Result;
use crate::files::Files;
use crate::syntax;
use crate::text::{counted, joined};
use std::collections::BTreeMap;

/// With one of these, a right program may print something else each time, or in another order.
const UNSTEADY_WORDS: [&str; 8] =
    ["thread", "HashMap", "HashSet", "Instant", "SystemTime", "rand", "env", "as_ptr"];

/// Returns whether some check can tell right work from wrong in the end.
pub(super) fn add(trial: &Trial, settings: &mut Settings, notes: &mut Notes) -> Result<bool> {
    settings.other_checks.push(OtherCheck::Compiles);
    let failures = trial.failures(settings, Code::Skeleton)?;
    let compiles = !failures.contains_key(OtherCheck::Compiles.id());
    let mut passed: Vec<&str> = settings.tests.iter().map(|test| test.id.as_str()).collect();
    passed.retain(|id| !failures.contains_key(*id));
    if !passed.is_empty() {
        let names = joined(passed.iter().take(3).map(|id| format!("`{id}`")), ", ");
        notes.remarks.push(format!(
            "The skeleton passes {} already, such as {names}. Those earn points only as far as the others pass.",
            counted(passed.len(), "test")
        ));
    }
    if passed.len() < settings.tests.len() || settings.runs.iter().any(|run| failures.contains_key(&run.id)) {
        settings.other_checks.retain(|_| !compiles);
        return Ok(true);
    }

    if trial.exercise.skeleton.contains_key(PROGRAM) && reference_passes(trial, settings, OtherCheck::Runs)? {
        settings.other_checks.push(OtherCheck::Runs);
    }
    let mut has_task = trial.has_a_task(settings)?;
    if !has_task {
        match is_about_lints(trial, settings) {
            Ok(true) => {
                settings.other_checks.push(OtherCheck::Clippy);
                has_task = true;
            }
            Ok(false) => {}
            Err(why) => notes.left_out.push(format!("a clippy check: {why}")),
        }
    }
    add_output(trial, settings, has_task, notes)?;
    trial.has_a_task(settings)
}

/// Has the program print what the solution prints, unless the task leaves that open.
fn add_output(trial: &Trial, settings: &mut Settings, has_task: bool, notes: &mut Notes) -> Result<()> {
    if !settings.other_checks.iter().any(|check| matches!(check, OtherCheck::Runs)) {
        return Ok(());
    }
    let exercise = trial.exercise;
    let output = trial.output(settings)?;
    if output.is_empty() {
        return Ok(());
    }
    let is_unfinished = folder::mentions(&exercise.skeleton, &["todo", "unimplemented"]);
    let given = values_in(&exercise.skeleton);
    let has_own_values = values_in(&exercise.solution)
        .iter()
        .any(|(value, count)| given.get(value).is_none_or(|it| it < count));
    let why_not = if folder::mentions(&exercise.solution, &UNSTEADY_WORDS) {
        "it may differ from run to run"
    } else if has_task && has_own_values && !is_unfinished {
        "the solution chooses values of its own, and a student may choose others"
    } else {
        settings.output = Some(output);
        notes.remarks.push(
            "The program must print what the solution prints. That is `output` in kata.toml.".to_owned(),
        );
        return Ok(());
    };
    notes.left_out.push(format!("a check of what the program prints: {why_not}"));
    Ok(())
}

/// How often the code has each number, string and the like.
fn values_in(files: &Files) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for text in rust_files(files).values() {
        for token in syntax::tokens(&syntax::parse(text)) {
            if token.kind().is_literal() || ["true", "false"].contains(&token.text()) {
                *counts.entry(token.text().to_owned()).or_default() += 1;
            }
        }
    }
    counts
}

/// Whether clippy tells the skeleton from the reference.
fn is_about_lints(trial: &Trial, settings: &Settings) -> Result<bool> {
    Ok(reference_passes(trial, settings, OtherCheck::Clippy)? && trial.fixes_warnings(settings)?)
}

/// False if there is no reference.
fn reference_passes(trial: &Trial, settings: &Settings, check: OtherCheck) -> Result<bool> {
    Ok(!trial.exercise.solution.is_empty()
        && trial.failures(&settings.with_only(check), Code::Reference)?.is_empty())
}
