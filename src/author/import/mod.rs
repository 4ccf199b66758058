//! Turns an ordinary Cargo exercise into a kata. It makes the files, and writes none.
//!
//! `exercise` brings the package into the usual layout. Then `checks` tries it with the real grader, to see which
//! tests can be checks, and what they need, and `as_cargo` compares the results with those of `cargo test`.

mod added_tests;
mod as_cargo;
mod cannot_pass;
mod cargo_toml;
mod changed_tests;
mod checks;
mod exercise;
mod folder;
mod kata_toml;
mod layout;
mod marking;
mod metadata;
mod other_checks;
mod own_names;
mod runs;
mod solution;
mod stubs;
mod subjects;
mod trial;
mod vendor;
mod work;

use super::starter;
use crate::compiler::Builder;
use crate::course::Kata;
use crate::error::{Error, Result};
use crate::files::Files;
use exercise::Exercise;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use trial::Trial;

pub(crate) struct Imported {
    pub kata: Kata,
    /// By their paths in the course.
    pub files: Files,
    pub notes: Notes,
}

pub(crate) fn import(builder: &Builder, request: &Request) -> Result<Imported> {
    let mut notes = Notes::default();
    let mut exercise = Exercise::read(builder, request, &mut notes)?;
    let id = request.id.map_or_else(|| plain_id(&exercise.name), str::to_owned);
    let with_advice = |why: Error| Error::Usage(format!("{why} (--id sets the id)"));
    starter::require_package_name(&id).map_err(with_advice)?;
    starter::require_unused(request.course, &id).map_err(with_advice)?;

    let mut skipped =
        Skipped { names: request.skip, found: RefCell::default(), of_other_work: BTreeSet::new() };
    skipped.of_other_work = checks::other_tests(&Trial { builder, id: &id, exercise: &exercise })?;
    if checks::is_solved(&Trial { builder, id: &id, exercise: &exercise }, &skipped)? {
        let needed = checks::files_reached(&Trial { builder, id: &id, exercise: &exercise }, &skipped)?;
        let still_solved = exercise.take_as_solution(&needed);
        if !still_solved.is_empty() {
            notes.remarks.push(format!(
                "The work needs {}, so students get that code as it is.",
                still_solved.join(", ")
            ));
        }
        notes.remarks.push("The code passes its tests already, so it is the solution. The skeleton has a `todo!()` in each function; read it before you hand it out.".to_owned());
    }
    changed_tests::settle(builder, &id, &mut exercise, &skipped, &mut notes)?;
    added_tests::add(builder, &id, &mut exercise, &mut notes)?;
    notes.remarks.insert(
        0,
        format!(
            "The student's work is in {}.",
            crate::text::shortened(&exercise.student_files.join(", "), 400)
        ),
    );

    let trial = Trial { builder, id: &id, exercise: &exercise };
    if !exercise.added.copies.is_empty() {
        skipped.of_other_work = checks::other_tests(&trial)?;
    }
    let mut settings = checks::choose(&trial, &skipped, &mut notes)?;
    skipped.tell(&mut notes)?;
    added_tests::keep_only(&settings.tests, &mut exercise);
    let trial = Trial { builder, id: &id, exercise: &exercise };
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
    pub skip: &'a [String],
    /// The files and folders of one assignment, in a package that has many.
    pub work: &'a [PathBuf],
}

/// The tests that the instructor leaves out, each by its id or by that of a module around it.
struct Skipped<'a> {
    names: &'a [String],
    /// The ids that have been found to be among them.
    found: RefCell<BTreeSet<String>>,
    /// The tests of other assignments than the one that `--work` names.
    of_other_work: BTreeSet<String>,
}

impl Skipped<'_> {
    fn has(&self, id: &str) -> bool {
        let is_skipped = self.names.iter().any(|name| is_or_holds(name, id));
        if is_skipped {
            self.found.borrow_mut().insert(id.to_owned());
        }
        is_skipped || self.of_other_work.contains(id)
    }

    fn ids(&self) -> BTreeSet<String> {
        &*self.found.borrow() | &self.of_other_work
    }

    /// A name that fits no test is misspelled, and the test that was meant would count.
    fn tell(&self, notes: &mut Notes) -> Result<()> {
        let ids = self.found.borrow();
        if let Some(name) = self.names.iter().find(|name| !ids.iter().any(|id| is_or_holds(name, id))) {
            return Err(Error::Usage(format!(
                "--skip names `{name}`, and there is no such test; give its whole id, such as `file::module::test`"
            )));
        }
        notes.left_out.extend(ids.iter().map(|id| format!("the test `{id}`, by --skip")));
        if !self.of_other_work.is_empty() {
            notes.left_out.push(format!(
                "{} of other code than --work names",
                crate::text::counted(self.of_other_work.len(), "test")
            ));
        }
        Ok(())
    }
}

fn is_or_holds(name: &str, id: &str) -> bool {
    id.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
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
