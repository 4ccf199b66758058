//! Turns an ordinary Cargo exercise into a kata. It makes the files, and writes none.
//!
//! `exercise` brings the package into the usual layout. Then `checks` tries it with the real grader, to see which
//! tests can be checks, and what they need.

mod cargo_toml;
mod checks;
mod exercise;
mod folder;
mod kata_toml;
mod layout;
mod metadata;
mod solution;
mod trial;

use super::starter;
use crate::compiler::Builder;
use crate::course::Kata;
use crate::error::{Error, Result};
use crate::files::Files;
use exercise::Exercise;
use std::path::Path;
use trial::Trial;

pub(crate) struct Imported {
    pub kata: Kata,
    /// By their paths in the course.
    pub files: Files,
    pub notes: Notes,
}

pub(crate) fn import(builder: &Builder, request: &Request) -> Result<Imported> {
    let mut notes = Notes::default();
    let exercise = Exercise::read(builder, request, &mut notes)?;
    let id = request.id.map_or_else(|| plain_id(&exercise.name), str::to_owned);
    let with_advice = |why: Error| Error::Usage(format!("{why} (--id sets the id)"));
    starter::require_package_name(&id).map_err(with_advice)?;
    starter::require_unused(request.course, &id).map_err(with_advice)?;

    let trial = Trial { builder, id: &id, exercise: &exercise };
    let mut settings = checks::choose(&trial, &mut notes)?;
    checks::hide_files(&trial, &mut settings, &mut notes)?;
    for feature in &settings.features {
        notes.remarks.push(format!("The feature `{feature}` is now on. Its tests give extra points."));
    }
    let kata = trial.kata(&settings)?;
    let mut files = trial.files(&settings);
    for name in exercise.skeleton.keys().filter(|name| kata.is_backup(name)) {
        files.remove(&kata.path("skeleton", name));
        notes.left_out.push(format!("{name}: it looks like a backup"));
    }
    Ok(Imported { kata, files, notes })
}

/// What to import, and where it will go.
pub(crate) struct Request<'a> {
    /// A package's folder, or one Rust file.
    pub exercise: &'a Path,
    pub solution: Option<&'a Path>,
    pub id: Option<&'a str>,
    pub course: &'a Path,
}

/// What the instructor should know about the new kata.
#[derive(Default)]
pub(crate) struct Notes {
    /// Each thing that the kata lacks, and why.
    pub left_out: Vec<String>,
    pub remarks: Vec<String>,
}

/// The name in the form that a kata's id must have.
pub(super) fn plain_id(name: &str) -> String {
    let id = name.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
    if id.starts_with(|c: char| c.is_ascii_lowercase()) { id } else { format!("exercise-{id}") }
}
