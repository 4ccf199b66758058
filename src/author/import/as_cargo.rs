//! Makes `cargo test` the judge of an import: each test that passes there must be a check that passes here.

use super::kata_toml::Settings;
use super::trial::{Code, Failures, Trial, sources};
use super::{Notes, Skipped};
use crate::author::cargo_judge::{CargoJudge, Differences, OurResult};
use crate::error::{Error, Result};
use crate::text::{counted, joined};
use std::collections::BTreeMap;

const MOST_SHOWN: usize = 10;

/// `failures` are the tests that the reference fails here, which `settings` lack. One that fails only under cargo is
/// left out too.
pub(super) fn require_same_results(
    trial: &Trial,
    settings: &mut Settings,
    failures: &Failures,
    skipped: &Skipped,
    notes: &mut Notes,
) -> Result<()> {
    let exercise = trial.exercise;
    let judge = CargoJudge::new(trial.builder)?;
    let mut problems: Vec<(String, String)> = exercise.cannot_run.clone();
    for id in &exercise.added.not_copied {
        problems.push((
            id.clone(),
            "only the solution's copy of its file has it; copy it into the exercise".to_owned(),
        ));
    }
    if !exercise.solution.is_empty() {
        let differences = compare(trial, &judge, settings, Code::Reference, failures, skipped)?;
        for id in &differences.pass_only_here {
            notes.left_out.push(format!("the test `{id}`, which the solution fails under `cargo test`"));
        }
        settings.tests.retain(|test| !differences.pass_only_here.contains(&test.id));
        problems.extend(lost_tests(trial, &differences, failures, "the solution"));
    }
    if problems.is_empty() && !settings.tests.is_empty() {
        let mut of_skeleton = trial.failures(settings, Code::Skeleton)?;
        of_skeleton.retain(|id, _| settings.tests.iter().any(|test| test.id == *id));
        let mut differences = compare(trial, &judge, settings, Code::Skeleton, &of_skeleton, skipped)?;
        // The reference has decided which tests are left out.
        differences.missing.retain(|_| exercise.solution.is_empty());
        problems.extend(lost_tests(trial, &differences, &of_skeleton, "the skeleton"));
        let why = "the skeleton passes it here, and fails it under `cargo test`";
        problems.extend(differences.pass_only_here.into_iter().map(|id| (id, why.to_owned())));
    }
    problems.retain(|(id, _)| !skipped.has(id));
    refuse(&problems)
}

/// Ends the import if there is a problem. Each is a test's id with the reason.
pub(super) fn refuse(problems: &[(String, String)]) -> Result<()> {
    if problems.is_empty() {
        return Ok(());
    }
    let lines = joined(problems.iter().take(MOST_SHOWN).map(|(id, why)| format!("  `{id}`: {why}")), "\n");
    Err(Error::Usage(format!(
        "{} can't be graded as `cargo test` runs {}:\n{lines}\nFix each, or leave it out, as with `--skip '{}'`. \
         A test can \
         start no program but the package's own, and can't use the network",
        counted(problems.len(), "test"),
        if problems.len() == 1 { "it" } else { "them" },
        problems[0].0
    )))
}

/// The differences, by the kata's ids.
fn compare(
    trial: &Trial,
    judge: &CargoJudge,
    settings: &Settings,
    code: Code,
    failures: &Failures,
    skipped: &Skipped,
) -> Result<Differences> {
    let mut ours: BTreeMap<String, OurResult> = BTreeMap::new();
    ours.extend(settings.tests.iter().map(|test| (test.id.clone(), OurResult::Passed)));
    ours.extend(
        failures.iter().map(|(id, failed)| (id.clone(), OurResult::of_failure(failed.symptom.as_ref()))),
    );
    let unfinished = failures.iter().filter(|(_, failed)| failed.is_unfinished);
    ours.extend(unfinished.map(|(id, _)| (id.clone(), OurResult::NotCompared)));
    ours.extend(skipped.ids().into_iter().map(|id| (id, OurResult::NotCompared)));
    // Cargo finds a test that the solution adds in `src/` under its old id.
    let mut new_ids = BTreeMap::new();
    for (id, result) in ours.clone() {
        for copy in &trial.exercise.added.copies {
            let Some(old) = id.strip_prefix(&copy.ids.new).map(|rest| format!("{}{rest}", copy.ids.old))
            else {
                continue;
            };
            ours.entry(old.clone()).or_insert_with(|| {
                new_ids.insert(old, id.clone());
                result
            });
        }
    }
    let kata = trial.kata_of_package(settings)?;
    let mut differences = judge.compare(&kata, &sources(&kata, code), &ours)?;
    for id in differences.pass_only_here.iter_mut().chain(&mut differences.pass_only_under_cargo) {
        *id = new_ids.get(id).unwrap_or(id).clone();
    }
    Ok(differences)
}

/// The tests that this code passes only under cargo, each with the reason.
fn lost_tests(
    trial: &Trial,
    differences: &Differences,
    failures: &Failures,
    code: &str,
) -> Vec<(String, String)> {
    let mut lost = Vec::new();
    for id in &differences.pass_only_under_cargo {
        let why = failures.get(id).map_or("", |failed| &failed.reason);
        lost.push((id.clone(), format!("{code} passes it there, and fails it here: {why}")));
    }
    let of_own_code = &trial.exercise.added.of_own_code;
    for id in &differences.missing {
        if !of_own_code.iter().any(|own| own == id || (own.ends_with("::") && id.starts_with(own))) {
            lost.push((id.clone(), "no check can be made of it".to_owned()));
        }
    }
    lost
}
