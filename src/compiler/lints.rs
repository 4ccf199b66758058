//! One call of `clippy-driver` or of `rustfmt`, inside the compiler's sandbox.

use super::builder::Builder;
use super::diagnostics;
use super::outcome::{Exit, Outcome, outcome, require_undisturbed};
use super::rustc::{CrateSettings, Job, LINT_LEVELS, write_input, write_sources};
use crate::error::{Error, Result};
use crate::sandbox::Overrun;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

const MOST_FORMATTED_BYTES: u64 = 16 << 20;
const MOST_COMPLAINT_BYTES: u64 = 64 << 10;

/// A program that rustup installs beside `rustc`, on request.
#[derive(Clone, Copy)]
pub(crate) enum Tool {
    Clippy,
    Rustfmt,
}

/// How a call of clippy ended.
pub(crate) struct Clipped {
    pub outcome: Outcome,
    /// What it says of a flag that names no lint.
    pub unknown_lint: Option<String>,
}

pub(crate) enum Formatted {
    Text(String),
    Refused { why: String },
}

impl Tool {
    /// Its path beside this `rustc`. The one on `PATH` may be of another toolchain.
    fn beside(self, rustc: &Path) -> Result<PathBuf> {
        let (component, program) = match self {
            Tool::Clippy => ("clippy", "clippy-driver"),
            Tool::Rustfmt => ("rustfmt", "rustfmt"),
        };
        let path = rustc.with_file_name(format!("{program}{}", std::env::consts::EXE_SUFFIX));
        if path.is_file() {
            return Ok(path);
        }
        Err(Error::Fault(format!(
            "{component} is needed, but is not installed: there is no {}; run `rustup component add {component}`",
            path.display()
        )))
    }
}

impl Builder {
    /// The tool's path, or an error that says how to install it.
    pub(crate) fn tool(&self, tool: Tool) -> Result<PathBuf> {
        tool.beside(&self.toolchain.rustc)
    }

    /// Checks one crate of a package. `flags` set the lints' levels, and `config` is the text of `clippy.toml`.
    pub(crate) fn clippy(
        &self,
        job: &Job,
        settings: &CrateSettings,
        flags: &[String],
        config: &str,
    ) -> Result<Clipped> {
        let mut clippy = self.clippy_command(job, config)?;
        self.add_crate_settings(&mut clippy, job, settings);
        clippy.args(["-o", &settings.output]).args(flags);
        self.run_clippy(clippy, job, Some(&settings.plan.folder))
    }

    /// Checks a probe that is made of single files, with clippy's usual lints.
    pub(crate) fn clippy_on_probe(&self, job: &Job) -> Result<Outcome> {
        let mut clippy = self.clippy_command(job, "")?;
        self.add_probe_settings(&mut clippy, job.goal);
        clippy.args(LINT_LEVELS);
        Ok(self.run_clippy(clippy, job, None)?.outcome)
    }

    /// Writes the job's files, and starts the command that checks them.
    fn clippy_command(&self, job: &Job, config: &str) -> Result<Command> {
        // Without this file, clippy would look for one in the folders above.
        write_input(job.folder, "clippy.toml", config.as_bytes())?;
        write_sources(job.folder, job.files)?;
        let mut clippy = self.bare_command(&self.tool(Tool::Clippy)?, job.folder);
        clippy.env("CLIPPY_CONF_DIR", job.folder);
        clippy.args([job.root, "--error-format=json", "--json=diagnostic-short", "--cap-lints=warn"]);
        clippy.arg("--emit=metadata");
        Ok(clippy)
    }

    fn run_clippy(&self, clippy: Command, job: &Job, dependencies: Option<&Path>) -> Result<Clipped> {
        let program = PathBuf::from(clippy.get_program());
        let ending =
            self.run_confined(clippy, job, dependencies).map_err(|why| cannot_run(&program, &why))?;
        Ok(Clipped {
            outcome: outcome(&ending, job.files, job.folder)?,
            unknown_lint: diagnostics::unknown_lint(&ending.messages),
        })
    }

    /// Formats the job's root file. `config` is the text of `rustfmt.toml`.
    ///
    /// The text goes through a pipe, so rustfmt follows no `mod` line and changes no file.
    pub(crate) fn rustfmt(&self, job: &Job, edition: &str, config: &str) -> Result<Formatted> {
        write_input(job.folder, "rustfmt.toml", config.as_bytes())?;
        let program = self.tool(Tool::Rustfmt)?;
        let mut rustfmt = self.bare_command(&program, job.folder);
        rustfmt.args(["--edition", edition, "--config-path", "rustfmt.toml", "--color", "never"]);
        let failed = |why: io::Error| cannot_run(&program, &why);
        let (watched, pipes) = self.spawn_confined(rustfmt, job, None).map_err(failed)?;
        let (mut text, mut complaint) = (Vec::new(), Vec::new());
        let exchange = || -> io::Result<()> {
            let mut input = pipes.input;
            // It reads all before it writes. If it ends early, its exit code says so.
            let _ = input.write_all(job.files[job.root].as_bytes());
            drop(input);
            std::thread::scope(|scope| {
                let reading_errors = || pipes.errors.take(MOST_COMPLAINT_BYTES).read_to_end(&mut complaint);
                std::thread::Builder::new().spawn_scoped(scope, reading_errors)?;
                pipes.output.take(MOST_FORMATTED_BYTES).read_to_end(&mut text).map(drop)
            })
        };
        watched.waiting(exchange).map_err(failed)?;
        match watched.finish().map_err(failed)? {
            Ok(status) if status.success() => {
                Ok(Formatted::Text(String::from_utf8_lossy(&text).into_owned()))
            }
            Ok(status) => {
                require_undisturbed(&Exit::of(Ok(status)), "")?;
                let why = crate::text::joined(String::from_utf8_lossy(&complaint).split_whitespace(), " ");
                Ok(Formatted::Refused { why })
            }
            Err(Overrun::Cancelled) => Err(Error::Cancelled),
            Err(_) => Ok(Formatted::Refused { why: "it ran out of time or memory".to_owned() }),
        }
    }
}

fn cannot_run(program: &Path, why: &io::Error) -> Error {
    Error::Fault(format!(
        "can't run {} ({why}); try again, or reinstall Rust where this user can run it",
        program.display()
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_tool_is_an_error_that_says_how_to_install_it() {
        let empty = tempfile::TempDir::new().unwrap();
        for (tool, fix) in [
            (Tool::Clippy, "`rustup component add clippy`"),
            (Tool::Rustfmt, "`rustup component add rustfmt`"),
        ] {
            let error = tool.beside(&empty.path().join("rustc")).unwrap_err();
            assert!(matches!(&error, Error::Fault(message) if message.contains(fix)), "{error}");
        }
    }
}
