//! Validates the runs of a check of the kind "program".

use super::entries::CheckEntry;
use super::parse::{Checked, ManifestError};
use crate::course::Kata;
use crate::course::package::PROGRAM;
use crate::course::program::ProgramRun;

pub(super) fn runs(entry: &CheckEntry, kata: &Kata) -> Checked<Vec<ProgramRun>> {
    if kata.text("skeleton", PROGRAM).is_none() {
        let message = format!("this check runs a program; create {}", kata.path("skeleton", PROGRAM));
        return Err(ManifestError::at(&entry.id, message));
    }
    if entry.run.is_empty() {
        return Err(ManifestError::at(&entry.id, "add a `[[part.check.run]]` to this check"));
    }
    let mut runs = Vec::new();
    for run in &entry.run {
        validate(run.get_ref(), kata).map_err(|message| ManifestError::at(run, message))?;
        runs.push(run.get_ref().clone());
    }
    Ok(runs)
}

fn validate(run: &ProgramRun, kata: &Kata) -> Result<(), String> {
    if !run.checks_something() {
        return Err(
            "this run checks nothing; add `output`, `output_contains`, `errors`, `errors_contains`, \
                    `exit` or `writes`"
                .to_owned(),
        );
    }
    if run.output_contains.iter().chain(&run.errors_contains).any(|piece| run.comparable(piece).is_empty()) {
        return Err("every output contains an empty text; remove it from the list".to_owned());
    }
    if run.args.iter().any(|arg| arg.contains('\0')) {
        return Err("an argument can't contain the character \\0".to_owned());
    }
    if let Some(name) = run.files.keys().chain(run.writes.keys()).find(|name| !stays_in_the_folder(name)) {
        return Err(format!(
            "{name:?} is not a file in the program's folder; write a path such as \"in.txt\" or \"data/in.txt\""
        ));
    }
    let skeleton = kata.folder("skeleton").map(|(name, _)| name);
    for other in skeleton.chain(run.files.keys().map(String::as_str)) {
        if let Some(name) = run.files.keys().find(|name| is_inside(name, other) || is_inside(other, name)) {
            return Err(format!(
                "{name:?} and {other:?} use one name for a file and for a folder; rename one"
            ));
        }
    }
    Ok(())
}

/// Whether a path is relative, and leads only down, on every system.
fn stays_in_the_folder(path: &str) -> bool {
    let is_plain = |name: &str| !matches!(name, "" | "." | "..") && !name.contains(['\\', ':', '\0']);
    path.split('/').all(is_plain)
}

fn is_inside(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}
