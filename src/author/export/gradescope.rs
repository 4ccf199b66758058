//! The autograder to upload to Gradescope: one whole kata, the grader's source and two scripts.

use super::grader_source::{self, RUST_VERSION, ReadyBinary};
use super::public::require_solutions;
use crate::course::Kata;
use crate::error::Result;
use crate::files::{Files, under};
use crate::report::render;
use crate::result::GRADER_VERSION;
use serde_json::json;

const GRADER: &str = "grader";
const SETUP: &str = include_str!("../../../templates/gradescope/setup.sh");
const RUN: &str = include_str!("../../../templates/gradescope/run_autograder");

/// The files of the autograder. `only` names the parts of a checkpoint.
pub fn gradescope_autograder(kata: &Kata, only: &[String], seed: u64) -> Result<Files> {
    kata.select(only)?;
    require_solutions(kata)?;
    let id = quoted(&kata.id);
    let mut arguments = format!("--kata {id} --seed {seed}");
    for part in only {
        arguments += &format!(" --only {}", quoted(part));
    }
    let has_reference = kata.reference.is_some();
    let folder = if has_reference { "solutions" } else { "skeleton" };
    let trial = kata.path(folder, kata.code_folder);
    let facts = json!({
        "version": GRADER_VERSION, "rust": RUST_VERSION, "arguments": arguments,
        "trial": quoted(trial.trim_end_matches('/')), "has_reference": has_reference,
        "components": super::needed_by(&[kata]),
    });

    let mut files = under(GRADER, grader_source::files());
    files.extend(under("course", kata.files.clone()));
    files.insert("setup.sh".to_owned(), render("setup.sh", SETUP, &facts)?.into());
    files.insert("run_autograder".to_owned(), render("run_autograder", RUN, &facts)?.into());
    Ok(files)
}

/// What a ready binary adds to the autograder.
pub(crate) fn ready_files_for_autograder(binary: &ReadyBinary) -> Files {
    binary.files(GRADER)
}

/// An id or a path as one word of a shell script. Quoting fails only on a NUL, which no id has.
fn quoted(id: &str) -> String {
    shlex::try_quote(id).unwrap_or_default().into_owned()
}
