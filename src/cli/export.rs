//! `kata export`.

use super::check::Scope;
use super::{Outcome, context, output};
use crate::course::Kata;
use crate::error::{Error, Result};
use crate::export;
use crate::text::joined;
use clap::{Args, Subcommand};
use std::path::{Path, PathBuf};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  kata export student --course my-course --out handout\n  kata export gradescope --kata ID --out autograder.zip"
)]
pub(crate) struct Export {
    #[command(subcommand)]
    kind: Kind,
}

#[derive(Subcommand)]
enum Kind {
    /// A repository to hand out, with no solution and no hidden check in it
    Student {
        /// These katas, and not the course's usual ones
        #[arg(long, value_delimiter = ',', value_name = "ID,..")]
        kata: Vec<String>,
        /// A new or empty folder
        #[arg(long, value_name = "DIR", default_value = "student-repository")]
        out: PathBuf,
    },
    /// The zip to upload as an autograder
    Gradescope {
        /// The kata [default: the course's only one]
        #[arg(long, value_name = "ID")]
        kata: Option<String>,
        #[command(flatten)]
        scope: Scope,
        #[arg(long, value_name = "FILE", default_value = "autograder.zip")]
        out: PathBuf,
    },
}

impl Export {
    pub(crate) fn run(&self, flag: Option<&Path>) -> Result<Outcome> {
        let course = context::course(flag)?;
        match &self.kind {
            Kind::Student { kata: ids, out } => {
                let is_in_use = |mut entries: std::fs::ReadDir| {
                    entries.any(|entry| entry.is_ok_and(|entry| entry.file_name() != ".git"))
                };
                if out.is_file() || out.read_dir().is_ok_and(is_in_use) {
                    return Err(Error::Usage(format!(
                        "{} is not empty; give --out a new folder",
                        out.display()
                    )));
                }
                let katas: Vec<Kata> = course.chosen(ids)?;
                crate::files::write_all(
                    out,
                    &export::student_repository(&output::open_workshop()?, &Vec::from_iter(&katas))?,
                )?;
                output::say(&format!(
                    "Wrote {} with {}. Commit all of it, and hand out the repository.",
                    out.display(),
                    joined(katas.iter().map(|kata| &kata.id), ", ")
                ));
            }
            Kind::Gradescope { kata: id, scope, out } => {
                let kata = match (id, &course.ids()[..]) {
                    (Some(id), _) => course.kata(id)?,
                    (None, [only]) => course.kata(only)?,
                    (None, ids) => {
                        return Err(Error::Usage(format!(
                            "an autograder grades one kata; give --kata one of {}",
                            ids.join(", ")
                        )));
                    }
                };
                let out = if out.extension().is_some_and(|it| it == "zip") {
                    out.clone()
                } else {
                    out.join("autograder.zip")
                };
                let options = scope.options();
                crate::files::write(
                    &out,
                    crate::files::zipped(&export::gradescope_autograder(
                        &kata,
                        &options.only,
                        options.seed,
                    )?)?,
                )?;
                let automatic =
                    kata.select(&options.only)?.into_iter().filter(|part| !part.extra && !part.is_manual());
                let points = crate::text::rounded(automatic.map(|part| part.points).sum());
                output::say(&format!(
                    "Wrote {}. Upload it to Gradescope, and set the autograder's points to {points}.\nIt holds the solutions: do not give it to students.",
                    out.display()
                ));
            }
        }
        Ok(Outcome::Good)
    }
}
