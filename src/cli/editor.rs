//! `kata check --format cargo`, which an editor runs on each save in place of `cargo check`.

use super::target::Target;
use super::{Outcome, output, own_work};
use crate::course::Kata;
use crate::error::{Error, Result};
use crate::judge::{Options, threads};
use crate::pipeline::Grader;
use crate::read::Submission;
use crate::report::cargo::ForEditor;
use crate::result::Grade;
use crate::student::Work;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Checks katas of the student's own work folder. Cargo gives the compiler's messages itself, with the fixes that an
/// editor can apply. An editor shows only what the latest run has said, so each kata of the workspace is checked.
pub(super) fn check_work(work: &Work, katas: &[Kata], options: &Options) -> Result<Outcome> {
    let mut is_complete = true;
    let mut builder = None;
    for kata in katas {
        let folder = work.folder(kata);
        let workspace = if kata.package().is_some() { &folder } else { &work.root };
        let (errors, graded) = threads::both(
            || Ok(print_cargo_check(&folder, workspace)),
            || {
                let builder = match &mut builder {
                    Some(open) => open,
                    unopened => unopened.insert(output::open_builder()?),
                };
                let graded = |work: Submission| {
                    Ok((Grader::new(builder, kata).grade(&work, options)?.redacted(), work))
                };
                Ok(own_work::read(work, kata).and_then(graded))
            },
        )?;
        match graded {
            Ok((grade, submission)) => {
                let editor = ForEditor { kata, submission: &submission, folder: &folder };
                print(editor.messages(&grade, |file, line| errors.contains(&(file.to_owned(), line))));
                is_complete &= grade.is_complete();
            }
            Err(Error::Usage(why)) => {
                print(
                    [ForEditor { kata, submission: &Submission::default(), folder: &folder }.refusal(&why)],
                );
                is_complete = false;
            }
            Err(error) => return Err(error),
        }
    }
    print([json!({"reason": "build-finished", "success": is_complete})]);
    Ok(Outcome::of(is_complete))
}

/// Prints the grade of code at a path. That may be anyone's, so cargo, which has no sandbox, is not run on it.
pub(super) fn print_grade(grade: &Grade, target: &Target) {
    let mut folder = target.submission.home.clone().unwrap_or_default();
    if folder.is_file() {
        folder.pop();
    }
    print(
        ForEditor { kata: &target.kata, submission: &target.submission, folder: &folder }
            .messages(grade, |_, _| false),
    );
    print([json!({"reason": "build-finished", "success": grade.is_complete()})]);
}

fn print(messages: impl IntoIterator<Item = Value>) {
    for message in messages {
        output::print_data(format!("{message}\n").as_bytes());
    }
}

/// Prints the compiler's messages, and returns the file and the line of each error. If cargo can't run, there are none,
/// and the grade's own compile errors are shown.
fn print_cargo_check(folder: &Path, workspace: &Path) -> Vec<(PathBuf, usize)> {
    let mut cargo = Command::new("cargo");
    cargo.current_dir(folder).args([
        "check",
        "--offline",
        "--all-targets",
        "--keep-going",
        "--message-format=json",
    ]);
    let printed = cargo.stdin(Stdio::null()).output().map(|it| it.stdout).unwrap_or_default();
    let mut errors = Vec::new();
    let mut seen = Vec::new();
    for mut line in
        printed.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice::<Value>(line).ok())
    {
        // A file is checked with its tests and without, and most messages come twice.
        if line["reason"] != "compiler-message" || seen.contains(&line["message"]) {
            continue;
        }
        seen.push(line["message"].clone());
        make_absolute(&mut line["message"], workspace);
        if line["message"]["level"] == "error" {
            errors
                .extend(line["message"]["spans"].as_array().into_iter().flatten().filter_map(file_and_line));
        }
        print([line]);
    }
    errors
}

fn file_and_line(span: &Value) -> Option<(PathBuf, usize)> {
    Some((span["file_name"].as_str()?.into(), span["line_start"].as_u64()? as usize))
}

fn make_absolute(value: &mut Value, workspace: &Path) {
    if let Some(Value::String(file)) = value.get_mut("file_name") {
        *file = workspace.join(&*file).to_string_lossy().into_owned();
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| make_absolute(item, workspace)),
        Value::Object(fields) => fields.values_mut().for_each(|field| make_absolute(field, workspace)),
        _ => {}
    }
}
