//! `kata init`.

use super::{Outcome, clone, context, output};
use crate::course::{Course, Kata};
use crate::error::{Error, Result};
use crate::student::Work;
use crate::student::skeleton_edits::Repository;
use crate::text::counted;
use clap::Args;
use std::path::{Path, PathBuf};

#[derive(Args)]
#[command(after_help = "Examples:\n  kata init\n  kata init my-course --kata ID")]
pub(crate) struct Init {
    /// [default: the work folder that you are in, or ./work]
    dir: Option<PathBuf>,
    /// Set up these katas, and not the course's usual ones
    #[arg(long, value_delimiter = ',', value_name = "ID,..")]
    kata: Vec<String>,
}

impl Init {
    pub(crate) fn run(&self, flag: Option<&Path>) -> Result<Outcome> {
        let folder = self.folder()?;
        let written = set_up(&folder, &self.kata, flag)?;
        let shown = output::quoted(Path::new(&output::shown(&folder)));
        if written == 0 {
            output::say(&format!("{shown} is already set up. Nothing was changed."));
        } else {
            output::say(&format!("Wrote {} in {shown}. Go there and run `kata`.", counted(written, "file")));
        }
        let work = Work::open(&folder)?;
        if let Some(repository) = Repository::around(Path::new(".")).filter(|_| work.course.is_none()) {
            for message in clone::copy_edits(&repository, &work)? {
                output::warn(&message);
            }
        }
        Ok(Outcome::Good)
    }

    fn folder(&self) -> Result<PathBuf> {
        if let Some(folder) = &self.dir {
            return Ok(folder.clone());
        }
        match Work::around(Path::new("."))? {
            Some(work) => Ok(work.root),
            None => Ok(context::default_work_folder()),
        }
    }
}

/// Makes or completes a work folder with the named katas, or the usual ones. Returns how many files it wrote.
pub(super) fn set_up(folder: &Path, ids: &[String], flag: Option<&Path>) -> Result<usize> {
    if folder.exists() && !folder.is_dir() {
        return Err(Error::Usage(format!(
            "{} is a file; choose another name for the work folder",
            folder.display()
        )));
    }
    let existing = if Work::is_at(folder) { Some(Work::open(folder)?) } else { None };
    let course = context::course_for(flag, existing.as_ref())?;
    let katas = course.chosen(ids)?;
    name_backups(&course, &katas);
    crate::student::set_up(folder, &Vec::from_iter(&katas), course.folder.as_deref())
}

/// Says which files of these katas students don't get, because they are backups.
pub(super) fn name_backups(course: &Course, katas: &[Kata]) {
    let Some(folder) = &course.folder else { return };
    let backups: Vec<String> = katas.iter().flat_map(|kata| kata.backups_in(folder)).collect();
    if !backups.is_empty() {
        output::say(&format!("Left out, because they look like backups:\n  {}", backups.join("\n  ")));
    }
}
