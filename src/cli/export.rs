//! `kata export`.

use super::check::Scope;
use super::{Outcome, context, output};
use crate::course::{Course, Kata};
use crate::error::{Error, Result};
use crate::export;
use crate::text::{joined, rounded};
use clap::{Args, Subcommand};
use std::path::{Path, PathBuf};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  kata export student --course my-course --out handout\n  kata export gradescope --kata ID --out autograder.zip"
)]
pub(crate) struct Export {
    #[command(subcommand)]
    bundle: Bundle,
}

#[derive(Subcommand)]
enum Bundle {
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
        match &self.bundle {
            Bundle::Student { kata: ids, out } => write_repository(&course, ids, out)?,
            Bundle::Gradescope { kata: id, scope, out } => {
                let kata = named_or_only_kata(&course, id.as_deref())?;
                write_autograder(&kata, scope, out)?;
            }
        }
        Ok(Outcome::Good)
    }
}

fn write_repository(course: &Course, ids: &[String], out: &Path) -> Result<()> {
    if is_in_use(out) {
        return Err(Error::Usage(format!("{} is not empty; give --out a new folder", out.display())));
    }
    let katas = course.chosen(ids)?;
    let builder = output::open_builder()?;
    let files = export::student_repository(&builder, &Vec::from_iter(&katas))?;
    crate::files::write_all(out, &files)?;
    let ids = joined(katas.iter().map(|kata| &kata.id), ", ");
    output::say(&format!(
        "Wrote {} with {ids}. Commit all of it, and hand out the repository.",
        out.display()
    ));
    Ok(())
}

/// Whether the path is a file, or a folder with more than `.git` in it.
fn is_in_use(path: &Path) -> bool {
    let Ok(entries) = path.read_dir() else { return path.is_file() };
    entries.flatten().any(|entry| entry.file_name() != ".git")
}

fn named_or_only_kata(course: &Course, id: Option<&str>) -> Result<Kata> {
    if let Some(id) = id {
        return course.kata(id);
    }
    let ids = course.ids();
    if let [only] = ids[..] {
        return course.kata(only);
    }
    Err(Error::Usage(format!("an autograder grades one kata; give --kata one of {}", ids.join(", "))))
}

/// Writes the zip to `out`, or into it if it is not the name of a zip file.
fn write_autograder(kata: &Kata, scope: &Scope, out: &Path) -> Result<()> {
    let is_zip = out.extension().is_some_and(|extension| extension == "zip");
    let path = if is_zip { out.to_owned() } else { out.join("autograder.zip") };
    let options = scope.options();
    let files = export::gradescope_autograder(kata, &options.only, options.seed)?;
    crate::files::write(&path, crate::files::zipped(&files)?)?;
    let automatic = kata.select(&options.only)?.into_iter().filter(|part| !part.extra && !part.is_manual());
    let points = rounded(automatic.map(|part| part.points).sum());
    output::say(&format!(
        "Wrote {}. Upload it to Gradescope, and set the autograder's points to {points}.\nIt holds the solutions: do not give it to students.",
        path.display()
    ));
    Ok(())
}
