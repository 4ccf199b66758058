//! Keeps from students the files that only the solution had, and proves that the public tests can do without them.

use super::Notes;
use super::kata_toml::Settings;
use super::trial::{Code, Trial};
use crate::course::handout;
use crate::course::package::{rust_files, test_crates};
use crate::error::{Error, Result};

pub(super) fn hide_files(trial: &Trial, settings: &mut Settings, notes: &mut Notes) -> Result<()> {
    let exercise = trial.exercise;
    if exercise.hidden_files.is_empty() {
        return Ok(());
    }
    // `hidden_tests` decides about a file of tests.
    let crates = test_crates(&rust_files(&exercise.skeleton));
    settings.hidden_files = exercise.hidden_files.clone();
    settings.hidden_files.retain(|name| crates.iter().all(|it| it.root != *name));

    let mut failures = trial.failures_with_hiding(settings, Code::Reference)?;
    if !failures.is_empty() {
        // A test may find a file in a way that its code does not show. Students had the exercise's own files anyway.
        settings.public_files = withheld_files(trial, settings)?;
        settings.public_files.retain(|name| !exercise.hidden_files.contains(name));
        failures = trial.failures_with_hiding(settings, Code::Reference)?;
    }
    let withheld = withheld_files(trial, settings)?.join(", ");
    if let Some((test, failed)) = failures.first_key_value() {
        return Err(Error::Usage(format!(
            "the test `{test}` fails without the files that only the solution has ({withheld}): {}\n\
             Copy the files that it needs into the exercise",
            failed.reason
        )));
    }
    if !withheld.is_empty() {
        notes.remarks.push(format!("Students don't get these files: {withheld}."));
    }
    Ok(())
}

fn withheld_files(trial: &Trial, settings: &Settings) -> Result<Vec<String>> {
    let kata = trial.kata(settings)?;
    let public = handout::skeleton_files(&kata);
    Ok(kata.skeleton_files().into_keys().filter(|name| !public.contains_key(name)).collect())
}
