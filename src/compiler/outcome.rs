//! What a call of `rustc` came to, by how it ended and what it said.

use super::diagnostics::{self, Diagnostic, Warning};
use crate::error::{AtPath, Error, Result};
use crate::sandbox::Overrun;
use crate::sandbox::platform::{self, Death};
use crate::syntax::Sources;
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::process::ExitStatus;

/// How each system says that the disk is full.
const DISK_FULL: [&str; 3] = ["No space left", "not enough space", "quota exceeded"];
/// How `rustc` and `cc` say that the linker was killed, or wrote too large a file.
const LINKER_KILLED: [&str; 5] = ["(SIGKILL)", "(SIGTERM)", "signal 9 [", "signal 15 [", "command: Killed"];
const FILE_TOO_LARGE: [&str; 3] = ["(SIGXFSZ)", "File too large", "File size limit exceeded"];

#[derive(Clone)]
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
    require_undisturbed(&ending.exit, &errors.unplaced)?;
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

/// Fails if it was the machine that ended a tool of the compiler's. `said` is what the tool printed about no line.
pub(super) fn require_undisturbed(exit: &Exit, said: &str) -> Result<()> {
    let says = |signs: &[&str]| signs.iter().any(|words| said.contains(words));
    let crash = if let Exit::Crash(status) = exit { Some(*status) } else { None };
    if crash.map(platform::death) == Some(Death::Killed) || says(&LINKER_KILLED) {
        return Err(Error::Fault(
            "the compiler was killed from outside, perhaps for lack of memory; run the check again"
                .to_owned(),
        ));
    }
    let is_too_large = crash.is_some_and(platform::wrote_too_large_a_file) || says(&FILE_TOO_LARGE);
    if is_too_large && platform::has_low_file_size_limit() {
        return Err(Error::Fault(
            "the compiler met this machine's limit on a file's size; raise it with `ulimit -f`".to_owned(),
        ));
    }
    Ok(())
}

/// How the compiler ended, with its first line that is no diagnostic, such as the loader's "library not found".
fn crash_details(status: impl std::fmt::Display, messages: &str) -> String {
    match messages.lines().find(|line| !line.trim().is_empty() && !line.starts_with('{')) {
        Some(line) => format!("it ended with {status}: {}", crate::text::shortened(line, 500)),
        None => format!("it ended with {status}"),
    }
}

/// The flags that make the compiler print what [`read_messages`] reads.
pub(super) const MESSAGE_FLAGS: [&str; 2] = ["--error-format=json", "--json=diagnostic-short,artifacts"];
const MOST_ERROR_BYTES: usize = 2 << 20;
const MOST_WARNING_BYTES: usize = 2 << 20;

/// The part of a message that tells what kind it is.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Heading {
    level: String,
    message: String,
    spans: Vec<IgnoredAny>,
    /// The kind of file that has been written.
    emit: String,
}

impl Heading {
    /// How the compiler will end, if this is its last step. An error that the code words itself has a span.
    fn exit(&self) -> Option<Exit> {
        if self.emit == "link" {
            return Some(Exit::Success);
        }
        let is_summary = self.spans.is_empty() && self.message.starts_with("aborting due to");
        (self.level == "error" && is_summary).then_some(Exit::Failure)
    }
}

/// What the compiler has printed.
pub(super) struct Said {
    /// One to a line, with the warnings last.
    pub messages: String,
    /// How it will end, if it has told.
    pub exit: Option<Exit>,
}

/// Reads until the compiler has done its work, within a bound on memory.
///
/// Warnings are counted apart, since code with any number of them may be right. Those past the bound are dropped.
pub(super) fn read_messages(pipe: impl Read) -> io::Result<Said> {
    let mut pipe = BufReader::new(pipe);
    let mut errors = String::new();
    let mut warnings = String::new();
    let mut exit = None;
    while exit.is_none() {
        let mut bytes = Vec::new();
        pipe.by_ref().take(MOST_ERROR_BYTES as u64).read_until(b'\n', &mut bytes)?;
        if bytes.is_empty() {
            break;
        }
        let line = String::from_utf8_lossy(&bytes);
        let heading: Heading = serde_json::from_str(&line).unwrap_or_default();
        exit = heading.exit();
        if heading.level != "warning" {
            errors += &line;
        } else if warnings.len() < MOST_WARNING_BYTES {
            warnings += &line;
        }
        if errors.len() >= MOST_ERROR_BYTES {
            return Ok(Said { messages: String::new(), exit: Some(Exit::Overrun(Overrun::Memory)) });
        }
    }
    Ok(Said { messages: format!("{errors}\n{warnings}").trim_start().to_owned(), exit })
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

    #[test]
    fn only_errors_can_be_too_many() {
        let many =
            |level: &str| format!("{{\"level\":\"{level}\",\"x\":\"{}\"}}\n", "x".repeat(1 << 16)).repeat(50);
        let kept = read_messages(format!("{}the last error\n", many("warning")).as_bytes()).unwrap().messages;
        assert!(kept.starts_with("the last error\n") && kept.len() < many("warning").len());
        assert!(matches!(read_messages(many("error").as_bytes()).unwrap().exit, Some(Exit::Overrun(_))));
    }

    #[test]
    fn the_compiler_tells_how_it_ends_before_it_exits_and_code_cannot_speak_for_it() {
        let folder = tempfile::TempDir::new().unwrap();
        let said = |code: &str| {
            std::fs::write(folder.path().join("a.rs"), code).unwrap();
            let mut rustc = std::process::Command::new("rustc");
            rustc.args(["a.rs", "--crate-type=lib"]).args(MESSAGE_FLAGS).current_dir(folder.path());
            read_messages(rustc.output().unwrap().stderr.as_slice()).unwrap()
        };
        let right = said("fn unused() {}");
        assert!(matches!(right.exit, Some(Exit::Success)) && right.messages.contains("never used"));
        let wrong = said(r#"compile_error!("aborting due to me"); compile_error!("second");"#);
        assert!(matches!(wrong.exit, Some(Exit::Failure)) && wrong.messages.contains(r#""second""#));
    }
}
