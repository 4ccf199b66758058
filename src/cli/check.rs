//! `kata check`.

use super::context::Context;
use super::{Outcome, output};
use crate::build::Workshop;
use crate::course::{DEFAULT_SEED, Kata};
use crate::error::{AtPath, Error, Result};
use crate::pipeline::{Grader, Options};
use crate::read::{self, Submission, Upload};
use crate::report::{self, terminal};
use crate::result::Grade;
use crate::work::{Attempt, Progress, Work};
use clap::{Args, ValueEnum};
use std::io::Write;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  kata check                          in a work folder: the current kata
  kata check handed-in.zip            a zip, a folder or a single file
  kata check --only PART,PART         some parts, as for a checkpoint
  kata check --format json            the grade as data

Exit code: 0 if every required part passes with no deduction; 1 if not; 2 for wrong usage or no
submission; 3 if the grader, the kata or the toolchain is at fault.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Check {
    /// A folder, a zip or a file [default: the current kata, or the current folder]
    path: Option<PathBuf>,
    /// The kata, where the files do not tell
    #[arg(long, value_name = "ID")]
    kata: Option<String>,
    #[command(flatten)]
    scope: Scope,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Show every failure in full
    #[arg(long, short)]
    verbose: bool,
    /// Show the details of hidden checks, if this copy of the course has them
    #[arg(long)]
    show_hidden: bool,
}

#[derive(Args, Default)]
pub(crate) struct Scope {
    /// Grade just these parts
    #[arg(long, value_delimiter = ',', value_name = "PART,..")]
    only: Vec<String>,
    /// The seed of the generated cases
    #[arg(long, default_value_t = DEFAULT_SEED, value_name = "N")]
    seed: u64,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Github,
    Junit,
    Gradescope,
    Classroom50,
}

impl Scope {
    pub(crate) fn options(&self) -> Options {
        let only = self.only.iter().map(|part| part.trim().to_owned()).filter(|part| !part.is_empty());
        Options { only: only.collect(), seed: self.seed, ..Options::default() }
    }

    pub(crate) fn seed_flag(&self) -> String {
        if self.seed == DEFAULT_SEED { String::new() } else { format!(" --seed {}", self.seed) }
    }
}

pub(crate) fn read_work(work: &Work, kata: &Kata) -> Result<Submission> {
    let folder = work.folder(kata);
    if !folder.is_dir() {
        return Err(Error::Usage(format!(
            "the work folder has no {0}/; add it with `{1} init --kata {0}`",
            kata.id,
            output::program()
        )));
    }
    read::read(&Upload { label: output::shown(&folder), ..Upload::open_for_editing(&folder)? }, kata)
}

/// Makes the kata the current one, and keeps a whole result for `kata list`.
pub(crate) fn remember(work: &Work, grade: &Grade, options: &Options) {
    Progress::update(work, |progress| {
        progress.current = grade.kata.clone();
        progress.attempts.extend(options.only.is_empty().then(|| (grade.kata.clone(), Attempt::of(grade))));
    });
}

pub(crate) fn grade_work(workshop: &Workshop, work: &Work, kata: &Kata, options: &Options) -> Result<Grade> {
    let grade = Grader::new(workshop, kata).grade(&read_work(work, kata)?, options)?;
    remember(work, &grade, options);
    Ok(grade.redacted())
}

impl Check {
    /// The work folder, unless a path is given. A kata's name is no path.
    fn own_work<'a>(&self, context: &'a Context) -> Option<&'a Work> {
        let names_a_kata = |path: &Path| !path.exists() && context.course.ids().iter().any(|id| path == *id);
        context.work.as_ref().filter(|_| self.path.as_deref().is_none_or(names_a_kata))
    }

    fn find(&self, context: &Context) -> Result<(Kata, Submission, String)> {
        if let Some(work) = self.own_work(context) {
            let mut kata =
                context.kata(self.kata.as_deref().or(self.path.as_deref().and_then(Path::to_str)))?;
            let only = self.scope.options().only;
            if self.kata.is_none() && self.path.is_none() && kata.select(&only).is_err() {
                let all = context.katas()?;
                kata = work
                    .katas(&all)
                    .into_iter()
                    .find(|other| other.select(&only).is_ok())
                    .cloned()
                    .unwrap_or(kata);
            }
            return Ok((kata.clone(), read_work(work, &kata)?, context.command_for("check", &kata)));
        }
        let named = self.kata.as_deref().map(|id| context.course.kata(id)).transpose()?;
        let path = self.path.as_deref().unwrap_or(Path::new("."));
        let (mut upload, home) = (Upload::open_for_editing(path)?, Work::around(path).ok().flatten());
        if home.as_ref().is_some_and(|home| home.course.is_some()) && context.course.folder.is_none() {
            output::warn(
                "this work has a course of its own, which is used only from inside its folder; using the shipped katas",
            );
        }
        let home = home.filter(|home| dunce::canonicalize(path).is_ok_and(|path| path == home.root));
        let is_plain = named.is_none() && home.is_none();
        let kata = match named {
            Some(kata) => kata,
            None => {
                let katas = context.katas()?;
                match home.as_ref().and_then(|home| home.current(&katas)) {
                    Some(current) => current.clone(),
                    None => context.kata_of(&upload)?,
                }
            }
        };
        if let Some(folder) = home.map(|home| home.folder(&kata)).filter(|folder| folder.is_dir()) {
            upload = Upload::open_for_editing(&folder)?;
        }
        let is_left_out =
            |file: &&String| path.is_file() && !path.ends_with(file) && path.with_file_name(file).is_file();
        if let Some(file) = kata.student_files.iter().find(is_left_out) {
            output::warn(&format!("only this file is graded; give its folder to have {file} graded too"));
        }
        let choice = if is_plain { String::new() } else { format!(" --kata {}", kata.id) };
        let command = format!("{} {}{choice}", context.command("check"), output::quoted(path));
        read::read(&upload, &kata).map(|submission| (kata, submission, command))
    }

    pub(crate) fn run(&self, context: &Context) -> Result<Outcome> {
        let options = self.scope.options();

        let (kata, submission, command) = self.find(context).inspect_err(|error| {
            if let (Format::Gradescope, Error::Usage(why)) = (self.format, error)
                && self.path.as_deref().is_none_or(Path::exists)
                && self.kata.as_deref().is_none_or(|id| context.course.ids().contains(&id))
            {
                output::print_data(report::gradescope::refusal(why).as_bytes());
            }
        })?;
        kata.select(&options.only)?;
        let workshop = output::open_workshop()?;
        for gap in
            crate::platform::gaps(workshop.user).into_iter().filter(|_| self.own_work(context).is_none())
        {
            output::warn(&format!("check only code that you trust: here it could {gap}"));
        }
        let grade = Grader::new(&workshop, &kata).grade(&submission, &options)?;
        if let Some(work) = self.own_work(context) {
            remember(work, &grade, &options);
        }
        let grade = if self.show_hidden { grade } else { grade.redacted() };
        let data = match self.format {
            Format::Text => {
                let view = output::view(self.verbose, command + &self.scope.seed_flag(), 1);
                output::print(&terminal::coloured(&grade, &view));
                String::new()
            }
            Format::Json => report::json(&grade),
            Format::Github => for_github(&grade, &submission)?,
            Format::Junit => report::junit::report(&grade)?,
            Format::Gradescope => report::gradescope::report(&grade),
            Format::Classroom50 => report::classroom50::report(&grade, |name| std::env::var(name).ok())?,
        };
        output::print_data(data.as_bytes());
        Ok(Outcome::of(grade.is_complete()))
    }
}

/// Adds to the job's summary, and returns what goes in its log.
fn for_github(grade: &Grade, submission: &Submission) -> Result<String> {
    let named =
        |variable: &str| std::env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from);
    if let Some(path) = named("GITHUB_STEP_SUMMARY") {
        let file = std::fs::File::options().append(true).create(true).open(&path);
        file.and_then(|mut file| file.write_all(report::github::summary(grade).as_bytes())).writing(&path)?;
    }
    let root = dunce::canonicalize(named("GITHUB_WORKSPACE").unwrap_or(".".into())).unwrap_or_default();
    let folder =
        submission.home.as_deref().and_then(|home| if home.is_file() { home.parent() } else { Some(home) });
    let inside = folder.and_then(|folder| folder.strip_prefix(root).ok()).into_iter().flatten();
    Ok(report::github::log(grade, &inside.map(|name| format!("{}/", name.display())).collect::<String>()))
}
