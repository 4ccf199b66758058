//! Chooses a kata's checks and settings, by trying the reference and the skeleton.

use super::exercise::Exercise;
use super::kata_toml::{Grouping, OtherCheck, Settings, Test};
use super::layout::is_student_file;
use super::trial::{Code, Failed, Failures, Reached, Trial, fit_compile_limits, fit_limits, lowest_limits};
use super::{Notes, Skipped, as_cargo, cannot_pass, folder, other_checks, runs, subjects};
use crate::course::package::{DOC_PREFIX, rust_files, test_crates};
use crate::error::{Error, Result};
use crate::files::Files;
use crate::syntax::{self, outline::Item};
use crate::text::{counted, joined};
use std::collections::{BTreeMap, BTreeSet};

/// Code with one of these words starts threads, or is about to.
const THREAD_WORDS: [&str; 8] =
    ["thread", "mpsc", "Mutex", "RwLock", "Condvar", "rayon", "tokio", "crossbeam"];

const UNSAFE_IS_ON: &str = "Students may use `unsafe`, because the skeleton or the solution has it. Such code can change \
    the test that calls it, so a `#[test]` that passes is no proof. To forbid it, remove `unsafe = true` from kata.toml.";

pub(super) fn choose(trial: &Trial, skipped: &Skipped, notes: &mut Notes) -> Result<Settings> {
    let exercise = trial.exercise;
    let mut settings = first_settings(trial.id, exercise);
    if settings.allows_unsafe {
        notes.remarks.push(UNSAFE_IS_ON.to_owned());
    }
    fit_compile_limits(trial, &mut settings)?;
    settings.tests = tests(exercise, trial.list(&settings, Code::Reference)?.tests, skipped, None);

    if !settings.tests.is_empty() {
        let reached = trial.reached(&settings)?;
        subjects::name_parts(&mut settings.tests, &reached, exercise);
        if exercise.solution.is_empty() {
            as_cargo::refuse(&cannot_pass::tests(&reached, exercise))?;
        }
    }
    let mut failures = Failures::new();
    if exercise.solution.is_empty() {
        notes.remarks.push("There is no solution, so it is not known whether the tests can pass.".to_owned());
    } else {
        failures = try_reference(trial, &mut settings)?;
    }
    for feature in features_of_tests(exercise) {
        if exercise.solution.is_empty() || !turn_on_if_passed(trial, &mut settings, skipped, feature)? {
            notes.left_out.push(format!("the tests of the feature `{feature}`: no solution passes them"));
        }
    }
    as_cargo::require_same_results(trial, &mut settings, &failures, skipped, notes)?;
    for (test, Failed { reason: why, .. }) in &failures {
        notes.left_out.push(format!("the test `{test}`, which the solution fails here: {why}"));
    }

    runs::add(trial, &mut settings, notes)?;
    let skeleton_fails = other_checks::add(trial, &mut settings, notes)?;
    if let Some((test, Failed { reason: why, .. })) = failures.first_key_value().filter(|_| !skeleton_fails) {
        return Err(Error::Usage(format!(
            "the solution fails {}, and it passes no other check that the skeleton fails. The first is `{test}`: {why}\n\
             Fix the solution or the tests. The tests can't use the network",
            counted(failures.len(), "test")
        )));
    }
    if settings.tests.is_empty() && settings.runs.is_empty() && settings.output.is_none() && skeleton_fails {
        let checks = joined(settings.other_checks.iter().map(|check| format!("`{}`", check.id())), " and ");
        notes.remarks.push(format!("It has no test, only {checks}, so wrong answers lose no points."));
    }
    if !skeleton_fails {
        notes.remarks.push(
            "No check can tell right work from wrong, so `verify` and `grade` refuse it. Add a test that the skeleton fails, or a run of the program.".to_owned(),
        );
    }
    Ok(settings)
}

/// Whether an exercise that comes with no solution passes its own tests, and so is the solution.
/// A crate that another package tests is one if it passes most, since it would else be handed out.
pub(super) fn is_solved(trial: &Trial, skipped: &Skipped) -> Result<bool> {
    let exercise = trial.exercise;
    let mut work = exercise.skeleton.clone();
    work.retain(|name, _| exercise.student_files.contains(name));
    if !exercise.solution.is_empty() || folder::mentions(&work, &["todo"]) {
        return Ok(false);
    }
    let mut settings = first_settings(trial.id, exercise);
    fit_compile_limits(trial, &mut settings)?;
    settings.tests = tests(exercise, trial.list(&settings, Code::Skeleton)?.tests, skipped, None);
    settings.runs =
        exercise.runs.iter().map(|run| runs::Run { ignores_spacing: true, ..run.clone() }).collect();
    let count = settings.tests.len() + settings.runs.len();
    if count == 0 {
        return Ok(false);
    }
    settings.other_checks = vec![OtherCheck::Compiles];
    let failures = trial.failures(&settings, Code::Skeleton)?;
    let may_fail = if exercise.is_tested_from_outside { count / 4 } else { 0 };
    Ok(failures.len() <= may_fail && !failures.contains_key(OtherCheck::Compiles.id()))
}

/// The ids of the tests that are not about what `--work` names.
pub(super) fn other_tests(trial: &Trial) -> Result<BTreeSet<String>> {
    let exercise = trial.exercise;
    if exercise.chosen.is_all() {
        return Ok(BTreeSet::new());
    }
    Ok(exercise.chosen.other_tests(&all_reached(trial)?, &exercise.skeleton))
}

/// The files with code that the tests of the chosen work reach.
pub(super) fn files_reached(trial: &Trial, skipped: &Skipped) -> Result<BTreeSet<String>> {
    if trial.exercise.chosen.is_all() {
        return Ok(BTreeSet::new());
    }
    let mut reached = all_reached(trial)?;
    reached.retain(|id, _| !skipped.has(id));
    let items = reached.into_values().flat_map(|test| test.all);
    let (own, others): (Vec<Item>, Vec<Item>) = items.partition(|item| trial.exercise.chosen.has(&item.file));
    // Reach goes by names, and each week may have a `solve`.
    let is_namesake = |item: &Item| {
        let module = [syntax::module_name(&item.file)];
        let names_its_module = |it: &Item| {
            it.node.ancestors().last().is_some_and(|file| syntax::has_word(&file.to_string(), &module))
        };
        own.iter().any(|it| it.name == item.name) && !own.iter().any(names_its_module)
    };
    Ok(others.into_iter().filter(|item| !is_namesake(item)).map(|item| item.file).collect())
}

fn all_reached(trial: &Trial) -> Result<BTreeMap<String, Reached>> {
    let mut settings = first_settings(trial.id, trial.exercise);
    fit_compile_limits(trial, &mut settings)?;
    settings.tests = trial.list(&settings, Code::Reference)?.tests.into_iter().map(Test::public).collect();
    trial.reached(&settings)
}

pub(super) fn first_settings(id: &str, exercise: &Exercise) -> Settings {
    let mut student_code = exercise.skeleton.clone();
    student_code.retain(|name, _| is_student_file(name) || exercise.student_files.contains(name));
    let either = |skeleton: &Files, words: &[&str]| {
        folder::mentions(skeleton, words) || folder::mentions(&exercise.solution, words)
    };
    Settings {
        title: id.to_owned(),
        files: exercise.student_files.clone(),
        limits: lowest_limits(),
        allows_threads: either(&exercise.skeleton, &THREAD_WORDS),
        allows_unsafe: either(&student_code, &["unsafe"]),
        hidden_files: Vec::new(),
        public_files: Vec::new(),
        features: Vec::new(),
        tests: Vec::new(),
        runs: Vec::new(),
        original_file: exercise.original_file.clone(),
        tests_to_finish: exercise.tests_to_finish.clone(),
        other_checks: Vec::new(),
        output: None,
        grouping: Grouping::BySubject,
    }
}

fn tests(exercise: &Exercise, mut ids: Vec<String>, skipped: &Skipped, feature: Option<&str>) -> Vec<Test> {
    let mut hidden_crates = test_crates(&rust_files(&exercise.skeleton));
    hidden_crates.retain(|it| exercise.hidden_files.contains(&it.root));
    let mut hidden_starts: Vec<&String> = hidden_crates.iter().map(|it| &it.prefix).collect();
    hidden_starts.extend(exercise.added.copies.iter().map(|copy| &copy.ids.new));
    ids.retain(|id| (exercise.has_doc_tests || !id.starts_with(DOC_PREFIX)) && !skipped.has(id));
    let test = |id: String| Test {
        hidden: hidden_starts.iter().any(|start| id.starts_with(*start)),
        id,
        feature: feature.map(str::to_owned),
        part: None,
    };
    ids.into_iter().map(test).collect()
}

/// Gives the reference the limits that it needs. Takes out and returns the tests that it still fails.
fn try_reference(trial: &Trial, settings: &mut Settings) -> Result<Failures> {
    settings.other_checks = vec![OtherCheck::Compiles];
    let mut failures = fit_limits(trial, settings)?;
    if let Some(Failed { reason: why, .. }) = failures.get(OtherCheck::Compiles.id()) {
        return Err(Error::Usage(format!(
            "the solution can't be built: {why}\nFix it, or import without it. It is built with the exercise's \
             Cargo.toml and files, and with no file of its own but those of its modules"
        )));
    }
    settings.other_checks.clear();
    loop {
        settings.tests.retain(|test| !failures.contains_key(&test.id));
        // A test may pass alone, and fail after another.
        let more = if settings.tests.len() > 1 {
            trial.failures_in_parts(settings, Code::Reference)?
        } else {
            Failures::new()
        };
        if more.is_empty() {
            return Ok(failures);
        }
        failures.extend(more);
    }
}

/// The features that are off, and that the skeleton's code asks about.
fn features_of_tests(exercise: &Exercise) -> Vec<&str> {
    let mut features: Vec<&str> = exercise.optional_features.iter().map(String::as_str).collect();
    features.retain(|feature| folder::mentions(&exercise.skeleton, &[&format!("{feature:?}")]));
    features
}

/// Turns a feature on if that adds tests, and the reference then passes all. Returns false if tests stay left out.
fn turn_on_if_passed(
    trial: &Trial,
    settings: &mut Settings,
    skipped: &Skipped,
    feature: &str,
) -> Result<bool> {
    let mut with_feature = settings.clone();
    with_feature.features.push(feature.to_owned());
    let without = trial.list(settings, Code::Reference)?.tests;
    let mut added = trial.list(&with_feature, Code::Reference)?.tests;
    added.retain(|id| !without.contains(id));
    if added.is_empty() {
        return Ok(true);
    }
    with_feature.tests.extend(tests(trial.exercise, added, skipped, Some(feature)));
    with_feature.other_checks = vec![OtherCheck::Compiles];
    if !fit_limits(trial, &mut with_feature)?.is_empty() {
        return Ok(false);
    }
    with_feature.other_checks.clear();
    *settings = with_feature;
    Ok(true)
}

/// Keeps from students the files that only the solution had, and proves that the public tests can do without them.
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
        settings.public_files = trial.kata(settings)?.withheld_files();
        settings.public_files.retain(|name| !exercise.hidden_files.contains(name));
        failures = trial.failures_with_hiding(settings, Code::Reference)?;
    }
    let withheld = trial.kata(settings)?.withheld_files().join(", ");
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
