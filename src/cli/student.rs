//! The bare `kata`, and `kata init`.

use super::context::{self, Context};
use super::{Outcome, check, output};
use crate::course::Kata;
use crate::error::{Error, Result};
use crate::pipeline::Options;
use crate::report::terminal;
use crate::work::{DEFAULT_FOLDER, Progress, Work};
use clap::Args;
use std::io::IsTerminal;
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
    fn make(&self, flag: Option<&Path>) -> Result<(PathBuf, usize)> {
        let around = if self.dir.is_none() { Work::around(Path::new("."))? } else { None };
        let folder = self.dir.clone().or(around.map(|work| work.root)).unwrap_or(DEFAULT_FOLDER.into());
        if folder.exists() && !folder.is_dir() {
            return Err(Error::Usage(format!(
                "{} is a file; choose another name for the work folder",
                folder.display()
            )));
        }
        let existing =
            folder.join(crate::work::SETTINGS).is_file().then(|| Work::open(&folder)).transpose()?;
        let course = context::course(flag.or(existing.as_ref().and_then(|work| work.course.as_deref())))?;
        let written = crate::work::set_up(
            &folder,
            &Vec::from_iter(&course.chosen(&self.kata)?),
            course.folder.as_deref(),
        )?;
        Ok((folder, written))
    }

    pub(crate) fn run(&self, flag: Option<&Path>) -> Result<Outcome> {
        let (folder, written) = self.make(flag)?;
        let shown = output::quoted(Path::new(&output::shown(&folder)));
        output::say(&match written {
            0 => format!("{shown} is already set up. Nothing was changed."),
            _ => {
                format!(
                    "Wrote {} in {shown}. Go there and run `kata`.",
                    crate::text::counted(written, "file")
                )
            }
        });
        Ok(Outcome::Good)
    }
}

/// The current kata, or the next unfinished one if that is done.
pub(crate) fn kata_to_work_on(context: &Context) -> Result<Kata> {
    let (work, current) = (context.work()?, context.kata(None)?);
    let progress = Progress::load(work);
    let is_done = |kata: &Kata| {
        let attempt = progress.attempts.get(&kata.id).filter(|attempt| attempt.complete);
        attempt.is_some_and(|attempt| {
            check::read_work(work, kata).is_ok_and(|now| now.hash == attempt.submission)
        })
    };
    if context.kata_here().is_some() || !is_done(&current) {
        return Ok(current);
    }
    Ok(work.katas(&context.katas()?).into_iter().find(|kata| !is_done(kata)).cloned().unwrap_or(current))
}

pub(crate) fn start(flag: Option<&Path>) -> Result<Outcome> {
    let mut context = Context::of_student(flag)?;
    if context.work.is_none() {
        Init { dir: None, kata: Vec::new() }.make(flag)?;
        output::say(&format!("Set up ./{DEFAULT_FOLDER}, with a folder for each kata.\n"));
        context = Context::of_student(flag)?;
    }
    let (work, kata) = (context.work()?, kata_to_work_on(&context)?);
    if std::io::stdin().is_terminal() && std::io::stdout().is_terminal() {
        return super::watch::run(&context, kata);
    }
    let workshop = output::open_workshop()?;
    let grade = check::grade_work(&workshop, work, &kata, &Options::default())?;
    output::print(&terminal::coloured(&grade, &output::view(false, context.command_for("check", &kata), 4)));
    let (folder, program) = (work.folder(&kata), output::program());
    let file = |name: &str| output::shown(&folder.join(name));
    output::say(&match grade.next_part().filter(|part| !part.extra) {
        Some(part) => format!(
            "\nRead {}, and edit {}.\nThen run `{program} check`. If you are stuck, run `{program} hint`.",
            file("README.md"),
            file(&part.file)
        ),
        None => format!("\n`{program} pack` makes the zip to hand in. `{program} list` shows what is left."),
    });
    Ok(Outcome::Good)
}
