//! Makes runs of the program from files of input and output: `NAME.in`, with `NAME.out` or `NAME.ans`.

use super::Notes;
use super::kata_toml::Settings;
use super::trial::{Code, Trial, fit_limits};
use crate::course::package::{PROGRAM, rust_files};
use crate::error::Result;
use crate::files::Files;
use crate::read::decode;
use crate::syntax::{self, file_name};

const ANSWERS: [&str; 2] = ["out", "ans"];

#[derive(Clone)]
pub(super) struct Run {
    pub id: String,
    pub input: String,
    pub output: String,
    /// Only the solution has its files.
    pub hidden: bool,
    pub ignores_spacing: bool,
}

/// None if the package has no program, or if its Rust tests read such files themselves.
pub(super) fn find(skeleton: &Files, solution: &Files, notes: &mut Notes) -> Vec<Run> {
    let is_read = |text: &String| syntax::has_word(text, &["test"]) && text.contains(".in\"");
    if !skeleton.contains_key(PROGRAM) || rust_files(skeleton).values().any(is_read) {
        return Vec::new();
    }
    let mut files = solution.clone();
    files.extend(skeleton.clone());
    let text = |path: &String| decode(&files[path]).text.replace("\r\n", "\n");
    let mut inputs: Vec<(&String, &str)> =
        files.keys().filter_map(|path| Some((path, path.strip_suffix(".in")?))).collect();
    // `2` comes before `10`.
    inputs.sort_by_key(|(_, stem)| (syntax::folder_of(stem), stem.len()));
    let mut runs: Vec<Run> = Vec::new();
    for (input, stem) in inputs {
        let Some(answer) = answer_to(stem, &files) else {
            notes.left_out.push(format!("{input}: there is no {stem}.out or {stem}.ans"));
            continue;
        };
        let mut id = super::kata_toml::plain(stem.trim_start_matches("tests/"));
        while runs.iter().any(|run| run.id == id) {
            id += "_";
        }
        let output = text(answer);
        let ignores_spacing = !output.is_empty() && !output.ends_with('\n');
        runs.push(Run {
            id,
            input: text(input),
            output,
            hidden: !skeleton.contains_key(answer),
            ignores_spacing,
        });
    }
    runs
}

/// It is beside the input, or else it is the only one with that name.
fn answer_to<'a>(stem: &str, files: &'a Files) -> Option<&'a String> {
    let paths = ANSWERS.map(|extension| format!("{stem}.{extension}"));
    let mut elsewhere = files.keys().filter(|path| paths.iter().any(|it| file_name(it) == file_name(path)));
    let only = elsewhere.next().filter(|_| elsewhere.next().is_none());
    files.keys().find(|path| paths.contains(path)).or(only)
}

pub(super) fn is_file_of_a_run(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extension == "in" || ANSWERS.contains(&extension))
}

/// Adds the runs that the solution passes. Where it differs from a file only in spacing, so may a student.
pub(super) fn add(trial: &Trial, settings: &mut Settings, notes: &mut Notes) -> Result<()> {
    let mut alone = Settings {
        tests: Vec::new(),
        other_checks: Vec::new(),
        runs: trial.exercise.runs.clone(),
        ..settings.clone()
    };
    if !trial.exercise.solution.is_empty() && !alone.runs.is_empty() {
        let mut failures = fit_limits(trial, &mut alone)?;
        if !failures.is_empty() {
            alone.runs.iter_mut().for_each(|run| run.ignores_spacing = true);
            failures = trial.failures(&alone, Code::Reference)?;
        }
        notes.left_out.extend(
            failures
                .iter()
                .map(|(id, failed)| format!("the run `{id}`, which the solution fails: {}", failed.reason)),
        );
        alone.runs.retain(|run| !failures.contains_key(&run.id));
    }
    (settings.runs, settings.limits) = (alone.runs, alone.limits);
    Ok(())
}
