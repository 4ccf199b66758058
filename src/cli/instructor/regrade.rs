//! `kata regrade`: `kata grade`, with the options that the results folder has stored.

use super::grade::Grade;
use crate::class::{Lock, REVEAL, RunOptions, Summary};
use crate::cli::{Outcome, output};
use crate::error::{Error, Result};
use crate::sandbox::platform::shell_word;
use crate::text::joined;
use clap::{Args, Parser};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  kata regrade results
  kata regrade results --marks from-ta.csv
  kata regrade results --reveal

To change any other option, run `kata grade`. The exit codes are the same.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Regrade {
    /// The folder that `kata grade --out` wrote
    #[arg(value_name = "DIR")]
    results: PathBuf,
    /// Files with marks to take in; the marks of earlier files are kept
    #[arg(long, value_name = "FILE", num_args = 1..)]
    marks: Vec<PathBuf>,
    /// Put the hidden checks' details into the feedback, in this regrade and in later ones
    #[arg(long)]
    reveal: bool,
    /// Take the hidden checks' details out of the feedback again
    #[arg(long, conflicts_with = "reveal")]
    no_reveal: bool,
    /// Grade even though this system can't contain student code
    #[arg(long)]
    no_sandbox: bool,
}

/// The arguments of `kata grade`, for reading stored ones.
#[derive(Parser)]
#[command(no_binary_name = true)]
struct StoredCommand {
    #[arg(long)]
    course: Option<PathBuf>,
    #[command(flatten)]
    grade: Grade,
}

impl Regrade {
    pub(crate) fn run(&self, course: Option<&Path>) -> Result<Outcome> {
        // The options are read under the lock, since a run that holds it may be changing them.
        let lock = Lock::for_regrade(&self.results, &output::warn)?;
        let mut summary = Summary::of_results(&self.results)?;
        let (mut options, kata) = (stored_options(&mut summary, &self.results)?, summary.kata);
        options.set_paths("--course", course);
        if self.reveal || self.no_reveal {
            options.switch(REVEAL, self.reveal);
        }
        options.set("--marks", self.marks.iter().map(|path| path.display()));
        let arguments = self.arguments(&kata, &options);
        if let Some(path) = options.missing_input() {
            let words = arguments.iter().map(|word| shell_word(&word.to_string_lossy()));
            return Err(Error::Usage(format!(
                "the last run read {path}, which is no longer there. Move it back, or run this with its new \
                 path; your marks are kept:\n  kata grade {}",
                joined(words, " ")
            )));
        }
        let Ok(stored) = StoredCommand::try_parse_from(arguments) else {
            return Err(Error::Usage(format!(
                "the options in {} are damaged, or from a newer kata; run `kata grade` with your options",
                self.results.join("class.json").display()
            )));
        };
        stored.grade.run(stored.course.as_deref(), Some(lock))
    }

    /// What follows `kata grade` in the command that does this regrade.
    fn arguments(&self, kata: &str, options: &RunOptions) -> Vec<OsString> {
        let mut arguments: Vec<OsString> = options.arguments().into_iter().map(OsString::from).collect();
        arguments.push(format!("--kata={kata}").into());
        let mut out = OsString::from("--out=");
        out.push(&self.results);
        arguments.push(out);
        if self.no_sandbox {
            arguments.push("--no-sandbox".into());
        }
        arguments
    }
}

/// Takes the options of the last run out of the summary.
pub(super) fn stored_options(summary: &mut Summary, results: &Path) -> Result<RunOptions> {
    summary.options.take().ok_or_else(|| {
        Error::Usage(format!(
            "{} is from an older version, which did not store its options. Run `kata grade DOWNLOAD --kata {} \
             --out {}` once, with the options that you used then; your marks are kept",
            results.display(),
            shell_word(&summary.kata),
            output::quoted(results)
        ))
    })
}
