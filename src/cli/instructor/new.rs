//! `kata new`.

use crate::author::starter;
use crate::cli::{Outcome, instructor, output};
use crate::course::{Course, Kata};
use crate::error::Result;
use clap::Args;
use std::path::Path;

const EXAMPLES: &str = "\
Examples:
  kata new word-count                      in the current folder
  kata new ID --from ID --course mine      your own copy of a shipped kata";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct New {
    /// The new kata's id
    id: String,
    /// Start from this kata of the course, or this shipped one
    #[arg(long, value_name = "ID")]
    from: Option<String>,
}

impl New {
    pub(crate) fn run(&self, flag: Option<&Path>) -> Result<Outcome> {
        let id = &self.id;
        let folder = flag.unwrap_or(Path::new("."));
        let model = match &self.from {
            Some(from) => own_or_shipped_kata(folder, from)?,
            None => starter::starter()?,
        };
        let files = starter::copy(&model, id)?;
        instructor::add_kata(folder, id, &files)?;
        let course = output::quoted(folder);
        output::say(&format!(
            "Wrote {id} in {course}:\n  skeleton/{id}/   what a student gets\n  solutions/{id}/  the reference, and right and wrong solutions\n  \
             checks/{id}/     kata.toml: the parts, points and checks\nAfter each change, run `{} verify {id} --course {course} --record`.",
            output::program()
        ));
        Ok(Outcome::Good)
    }
}

/// The kata with this id in the folder's course, if it has one, or else the shipped one.
fn own_or_shipped_kata(folder: &Path, id: &str) -> Result<Kata> {
    if let Ok(own) = Course::open(folder)
        && own.ids().contains(&id)
    {
        return own.kata(id);
    }
    Course::shipped().kata(id)
}
