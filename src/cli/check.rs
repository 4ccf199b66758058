//! `kata check`.

use super::context::Context;
use super::flags::{SandboxFlag, Scope};
use super::greetings::{self, NextKata};
use super::target::Target;
use super::{Outcome, editor, output, own_work};
use crate::course::Kata;
use crate::error::{AtPath, Error, Result};
use crate::judge::Options;
use crate::pipeline::Grader;
use crate::read::Submission;
use crate::report::{self, terminal};
use crate::result::Grade;
use crate::student::Work;
use clap::{Args, ValueEnum};
use std::io::Write;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  kata check                          in a work folder: the current kata
  kata check handed-in.zip            a zip, a folder or a single file
  kata check --only PART,PART         some parts, as for a checkpoint
  kata check --format json            the grade as data
  kata check --format cargo           for an editor, in place of `cargo check`

Exit code: 0 if every required part passes with no deduction; 1 if not; 2 for wrong usage or no
submission; 3 if there is a problem with the grader, the kata or the toolchain.";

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
    #[command(flatten)]
    sandbox: SandboxFlag,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Github,
    Junit,
    Gradescope,
    Classroom50,
    Cargo,
}

impl Check {
    pub(crate) fn run(&self, flag: Option<&Path>) -> Result<Outcome> {
        let context = &match self.path.as_deref() {
            Some(path) if path.exists() => Context::of_files(path, flag)?,
            _ => Context::of_student(flag)?,
        };
        let options = self.scope.options();
        let work = self.own_work(context);
        if let (Format::Cargo, Some(work)) = (self.format, work) {
            return editor::check_work(work, &self.katas_in_editor(context, work, &options)?, &options);
        }
        let target =
            self.target(context, work, &options).inspect_err(|why| self.tell_platform(why, context))?;
        let builder = target.open_builder(&options.only, self.sandbox)?;
        let grade = Grader::new(&builder, &target.kata).grade(&target.submission, &options)?;
        if let Some(work) = work {
            own_work::remember(work, &grade, &options);
        }
        let grade = if self.show_hidden { grade } else { grade.redacted() };
        let mut ending = None;
        if work.is_some() && options.only.is_empty() {
            ending = greetings::ending(context, &target.kata, &grade, NextKata::ByCommand)?;
        }
        self.print(&grade, &target, ending)?;
        if work.is_some()
            && matches!(self.format, Format::Text)
            && let Some(offer) = super::tips::offer(context, &target.kata, &grade)
        {
            output::say(&offer);
        }
        Ok(Outcome::of(grade.is_complete()))
    }

    /// The work folder, unless a path is given. A kata's name is no path.
    fn own_work<'a>(&self, context: &'a Context) -> Option<&'a Work> {
        if let Some(path) = self.path.as_deref() {
            let names_a_kata = !path.exists() && context.course.ids().iter().any(|id| path == *id);
            if !names_a_kata {
                return None;
            }
        }
        context.work.as_ref()
    }

    /// The kata that is meant, or at the top of the work folder all those of its Cargo workspace.
    fn katas_in_editor(&self, context: &Context, work: &Work, options: &Options) -> Result<Vec<Kata>> {
        let id = self.kata.as_deref().or(self.path.as_deref().and_then(Path::to_str));
        if id.is_some() {
            return Ok(vec![context.kata(id)?]);
        }
        let mut members: Vec<Kata> = Vec::new();
        if context.kata_here().is_none() && options.only.is_empty() {
            members.extend(
                work.katas(context.katas()?).into_iter().filter(|kata| kata.package().is_none()).cloned(),
            );
        }
        if members.is_empty() {
            members.push(context.kata_with_parts(&options.only)?);
        }
        // The one that was just saved comes first.
        let last_saved = |kata: &Kata| {
            kata.student_files
                .iter()
                .filter_map(|file| work.folder(kata).join(file).metadata().ok()?.modified().ok())
                .max()
        };
        members.sort_by_cached_key(|kata| std::cmp::Reverse(last_saved(kata)));
        Ok(members)
    }

    fn target(&self, context: &Context, work: Option<&Work>, options: &Options) -> Result<Target> {
        let path = self.path.as_deref();
        let id = self.kata.as_deref();
        match work {
            Some(work) => {
                Target::in_work_folder(context, work, id.or(path.and_then(Path::to_str)), &options.only)
            }
            None if path.is_none() && is_top_of_clone(context) => Err(Error::Usage(format!(
                "there is no work folder yet; run `{}` to make one",
                output::bare_program()
            ))),
            None => Target::at_path(context, path.unwrap_or(Path::new(".")), id),
        }
    }

    /// Gives a platform a result for an upload that can't be graded. A wrong command is not the student's fault.
    fn tell_platform(&self, error: &Error, context: &Context) {
        let Error::Usage(why) = error else { return };
        let path_exists = self.path.as_deref().is_none_or(Path::exists);
        let kata_exists = self.kata.as_deref().is_none_or(|id| context.course.ids().contains(&id));
        let result = match self.format {
            Format::Gradescope => Some(report::gradescope::refusal(why)),
            Format::Classroom50 => report::classroom50::refusal(why, |name| std::env::var(name).ok()).ok(),
            _ => None,
        };
        if let Some(result) = result.filter(|_| path_exists && kata_exists) {
            output::print_data(result.as_bytes());
        }
    }

    /// Prints the grade in the chosen format. Only the text has the ending.
    fn print(&self, grade: &Grade, target: &Target, ending: Option<String>) -> Result<()> {
        let data = match self.format {
            Format::Text => {
                let hidden_flag = if self.show_hidden { " --show-hidden" } else { "" };
                let flags = format!("{}{hidden_flag}{}", self.scope.seed_flag(), self.sandbox.repeated());
                let mut view = output::view(format!("{}{flags}", target.command), 2);
                view.verbose = self.verbose;
                output::print(&terminal::coloured(grade, &view));
                if let Some(ending) = ending {
                    output::say(&format!("\n{ending}"));
                }
                return Ok(());
            }
            Format::Cargo => {
                editor::print_grade(grade, target);
                return Ok(());
            }
            Format::Json => report::result_json(grade),
            Format::Github => {
                add_to_job_summary(grade)?;
                report::github::log(grade, &folder_in_repository(&target.submission))
            }
            Format::Junit => report::junit::report(grade)?,
            Format::Gradescope => report::gradescope::report(grade),
            Format::Classroom50 => report::classroom50::report(grade, |name| std::env::var(name).ok())?,
        };
        output::print_data(data.as_bytes());
        Ok(())
    }
}

/// Whether the user is at the top of a clone, whose solutions must not be taken for their own work.
fn is_top_of_clone(context: &Context) -> bool {
    context.repository.as_ref().is_some_and(|repository| output::shown(&repository.root) == ".")
}

/// The path in an environment variable, unless that is unset or empty.
fn path_in_variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Adds the grade to the summary page of a GitHub job, if this runs in one.
fn add_to_job_summary(grade: &Grade) -> Result<()> {
    let Some(path) = path_in_variable("GITHUB_STEP_SUMMARY") else { return Ok(()) };
    let mut file = std::fs::File::options().append(true).create(true).open(&path).writing(&path)?;
    file.write_all(report::github::summary(grade).as_bytes()).writing(&path)
}

/// The submission's folder as GitHub's annotations name it, such as `week1/`. Empty if it is not in the repository.
fn folder_in_repository(submission: &Submission) -> String {
    let Some(mut folder) = submission.home.clone() else { return String::new() };
    if folder.is_file() {
        folder.pop();
    }
    let workspace = path_in_variable("GITHUB_WORKSPACE").unwrap_or(".".into());
    let root = dunce::canonicalize(workspace).unwrap_or_default();
    let Ok(inside) = folder.strip_prefix(root) else { return String::new() };
    inside.iter().map(|name| format!("{}/", name.display())).collect()
}
