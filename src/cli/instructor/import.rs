//! `kata import`.

use crate::author::import::{self, Imported, Request};
use crate::cli::{Outcome, instructor, output};
use crate::error::{Error, Result};
use crate::text::counted;
use clap::Args;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  kata import week3 --course mine --solution week3-solved
  kata import whole-term --course mine --work src/week3 --id week3
  kata import exercises/if1.rs --course mine --solution solutions/if1.rs";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Import {
    /// The folder of a Cargo package as students get it, or one Rust file
    exercise: PathBuf,
    /// A solved copy of the package, or of its file
    #[arg(long, value_name = "PATH")]
    solution: Option<PathBuf>,
    /// The new kata's id [default: the package's name]
    #[arg(long)]
    id: Option<String>,
    /// Leave out this test, or all in this module. May be repeated
    #[arg(long, value_name = "TEST")]
    skip: Vec<String>,
    /// The file or folder of one assignment, in a package that has many. May be repeated
    #[arg(long, value_name = "PATH")]
    work: Vec<PathBuf>,
}

impl Import {
    pub(crate) fn run(&self, flag: Option<&Path>) -> Result<Outcome> {
        let Some(course) = flag else {
            return Err(Error::Usage(
                "say where the kata goes, with --course DIR; the folder may be new".to_owned(),
            ));
        };
        let request = Request {
            exercise: &self.exercise,
            solution: self.solution.as_deref(),
            id: self.id.as_deref(),
            course,
            skip: &self.skip,
            work: &self.work,
        };
        // This removes what a killed import has left.
        drop(instructor::lock(course)?);
        let imported = import::import(&output::open_builder()?, &request)?;
        instructor::add_kata(course, &imported.kata.id, &imported.files)?;
        output::say(&summary(course, &imported));
        Ok(Outcome::Good)
    }
}

fn summary(course: &Path, imported: &Imported) -> String {
    let Imported { kata, notes, .. } = imported;
    let id = &kata.id;
    let course = output::quoted(course);
    let checks: usize = kata.parts.iter().map(|part| part.checks.len()).sum();
    let mut lines = vec![format!(
        "Wrote {id} in {course}, with {} in {}.",
        counted(checks, "check"),
        counted(kata.parts.len(), "part")
    )];
    lines.extend(notes.remarks.iter().cloned());
    if !notes.left_out.is_empty() {
        lines.push("Left out:".to_owned());
        lines.extend(notes.left_out.iter().map(|what| format!("  {what}")));
    }
    lines.push(format!(
        "Each check is worth 1 point. Change that in checks/{id}/kata.toml, and then run `{} verify {id} --course {course}`.",
        output::program()
    ));
    lines.join("\n")
}
