//! What a call of `rustc` came to, by how it ended and what it said.

use super::diagnostics::{self, Diagnostic, Warning};
use crate::error::{AtPath, Error, Result};
use crate::platform;
use crate::run::Overrun;
use crate::syntax::Sources;
use std::path::Path;
use std::process::ExitStatus;

/// How each system says that the disk is full.
const DISK_FULL: [&str; 3] = ["No space left", "not enough space", "quota exceeded"];

pub(crate) enum Outcome {
    Built(Vec<Warning>),
    /// At least one error has a place in the source.
    Rejected(Vec<Diagnostic>),
    /// The compiler failed and named no line. `details` may differ from run to run, so no grade holds them.
    Broke {
        cause: Breakdown,
        details: String,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Breakdown {
    /// It ran out of time, memory or output, or crashed.
    Overwhelmed,
    /// The code can't be linked into a program that starts.
    NoProgram,
}

/// How the compiler ended, and what it said.
pub(super) struct Ending {
    pub exit: Exit,
    pub messages: String,
}

pub(super) enum Exit {
    Success,
    /// It found an error, and said so.
    Failure,
    Crash(ExitStatus),
    Overrun(Overrun),
}

impl Exit {
    pub fn of(status: std::result::Result<ExitStatus, Overrun>) -> Exit {
        match status {
            Ok(status) if status.success() => Exit::Success,
            Ok(status) if status.code() == Some(1) => Exit::Failure,
            Ok(status) => Exit::Crash(status),
            Err(overrun) => Exit::Overrun(overrun),
        }
    }
}

/// For code that is known to be right, so that a failure is the machine's.
pub(crate) fn require_built(outcome: Outcome) -> Result<()> {
    let why = match outcome {
        Outcome::Built(_) => return Ok(()),
        Outcome::Broke { cause: Breakdown::NoProgram, details } => {
            return Err(Error::Fault(format!(
                "the linker does not work; {} ({details})",
                platform::LINKER_CURE
            )));
        }
        Outcome::Broke { details, .. } => details,
        Outcome::Rejected(errors) => errors.first().map(|error| error.message.clone()).unwrap_or_default(),
    };
    Err(Error::Fault(format!(
        "rustc can't build a program that is right ({why}); free some disk and memory, or reinstall Rust"
    )))
}

pub(super) fn outcome(ending: &Ending, files: &Sources, folder: &Path) -> Result<Outcome> {
    match ending.exit {
        Exit::Success => return Ok(Outcome::Built(diagnostics::warnings(&ending.messages, files))),
        Exit::Overrun(Overrun::Cancelled) => return Err(Error::Cancelled),
        Exit::Overrun(_) => {
            let details = "it ran out of time or memory".to_owned();
            return Ok(Outcome::Broke { cause: Breakdown::Overwhelmed, details });
        }
        Exit::Failure | Exit::Crash(_) => {}
    }
    let errors = diagnostics::parse(&ending.messages, files);
    if DISK_FULL.iter().any(|words| errors.unplaced.contains(words)) {
        return Err("the disk is full").writing(folder);
    }
    if let Exit::Crash(status) = ending.exit {
        let details = crash_details(status, &ending.messages);
        return Ok(Outcome::Broke { cause: Breakdown::Overwhelmed, details });
    }
    if errors.placed.is_empty() {
        let details = errors.unplaced.lines().next().unwrap_or_default().to_owned();
        return Ok(Outcome::Broke { cause: Breakdown::NoProgram, details });
    }
    Ok(Outcome::Rejected(errors.placed))
}

/// How the compiler ended, with its first line that is no diagnostic, such as the loader's "library not found".
fn crash_details(status: impl std::fmt::Display, messages: &str) -> String {
    match messages.lines().find(|line| !line.trim().is_empty() && !line.starts_with('{')) {
        Some(line) => format!("it ended with {status}: {}", crate::text::shortened(line, 500)),
        None => format!("it ended with {status}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_loaders_message_is_kept() {
        let loader = "rustc: error while loading shared libraries: libLLVM.so";
        assert_eq!(
            crash_details(127, &format!("{{}}\n\n{loader}\n")),
            format!("it ended with 127: {loader}")
        );
    }
}
