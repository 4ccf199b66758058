//! Runs a plain program once, from its start to its end, and records what it did.

use super::observation::{self, Stop};
use super::probe::LOOKS_LIKE_A_FLOOD;
use super::probe_binary::{Permissions, ProbeBinary};
use super::process::Watched;
use crate::error::{Error, Result};
use crate::wire::Halt;
use std::collections::BTreeMap;
use std::io::{self, PipeReader, Read, Write};

/// How much is kept of the end of a long error output, where a panic would be.
const LAST_ERROR_BYTES: usize = 8 << 10;

/// What a program is started with.
pub(crate) struct ProgramInput<'a> {
    pub args: &'a [String],
    pub input: &'a str,
    /// The files to read back when it has ended.
    pub wanted_files: Vec<&'a str>,
}

/// What a program did.
pub(crate) struct ProgramOutcome {
    /// How it ended. A normal end is [`Halt::Exited`].
    pub stop: Stop,
    pub output: String,
    pub errors: ErrorOutput,
    /// Those of the wanted files that are there. One that is past the limit on output is `None`.
    pub files: BTreeMap<String, Option<String>>,
}

#[derive(Default)]
pub(crate) struct ErrorOutput {
    pub text: String,
    /// It passed the limit on output, so `text` lacks its middle.
    pub is_cut: bool,
}

/// The output of a program whose end has been waited for.
struct Ended {
    stop: Stop,
    output: Vec<u8>,
    files: BTreeMap<String, Option<String>>,
}

impl ProbeBinary {
    /// Runs an executable that is no probe, in the same sandbox and under the limits of one call.
    pub(crate) fn run_whole(
        &self,
        given: &ProgramInput,
        permissions: &Permissions,
    ) -> Result<ProgramOutcome> {
        if self.cancel.is_set() {
            return Err(Error::Cancelled);
        }
        let most_bytes = self.limits.output_kilobytes as usize * 1024;
        let mut command = self.command();
        command.args(given.args);
        let (watched, pipes) = self.spawn(command, permissions)?;
        let mut input = pipes.input;
        std::thread::scope(|scope| {
            // A program need not read its input, so an error here means nothing.
            scope.spawn(move || input.write_all(given.input.as_bytes()));
            let errors = scope.spawn(|| read_errors(pipes.errors, most_bytes));
            let Ended { mut stop, output, files } = follow(watched, pipes.output, given, most_bytes)?;
            let mut errors = errors.join().unwrap_or_default();
            if stop == Stop::Crashed && observation::tells_of_no_memory(errors.text.as_bytes()) {
                stop = Stop::Memory;
            }
            errors.text = self.without_own_path(&errors.text);
            let output = self.without_own_path(&String::from_utf8_lossy(&output));
            Ok(ProgramOutcome { stop, output, errors, files })
        })
    }

    /// A usage message often has the program's path, which differs from run to run.
    fn without_own_path(&self, text: &str) -> String {
        text.replace(&*self.executable.to_string_lossy(), "program")
    }
}

/// Reads the output to its end. The process is gone when this returns, so its other pipes end too.
fn follow(watched: Watched, pipe: PipeReader, given: &ProgramInput, most_bytes: usize) -> Result<Ended> {
    let mut output = Vec::new();
    let mut files = BTreeMap::new();
    let mut pipe = pipe.take(most_bytes as u64 + 1);
    watched
        .waiting(|| pipe.read_to_end(&mut output))
        .map_err(|why| Error::Fault(format!("can't read a program's output ({why}); run the check again")))?;
    if output.len() > most_bytes {
        return Ok(Ended { stop: Stop::Flood, output, files });
    }
    let mut stop = observation::wait_for(&watched)?;
    super::scratch::require_room()?;
    if stop == Stop::Endless && output.len() >= LOOKS_LIKE_A_FLOOD {
        stop = Stop::Flood;
    }
    if matches!(stop, Stop::Halted(Halt::Exited { .. })) {
        for name in &given.wanted_files {
            let Some(bytes) = watched.read_file(name, most_bytes as u64 + 1) else { continue };
            let text = (bytes.len() <= most_bytes).then(|| String::from_utf8_lossy(&bytes).into_owned());
            files.insert((*name).to_owned(), text);
        }
    }
    Ok(Ended { stop, output, files })
}

/// Drains standard error. Much text there is no fault in itself: it may be a student's notes for debugging.
fn read_errors(mut pipe: PipeReader, most_bytes: usize) -> ErrorOutput {
    let mut kept = Vec::new();
    let mut buffer = [0; 4096];
    loop {
        match pipe.read(&mut buffer) {
            Ok(length @ 1..) => kept.extend_from_slice(&buffer[..length]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            _ => break,
        }
        if kept.len() > most_bytes + LAST_ERROR_BYTES {
            kept.drain(most_bytes..kept.len() - LAST_ERROR_BYTES);
        }
    }
    ErrorOutput { is_cut: kept.len() > most_bytes, text: String::from_utf8_lossy(&kept).into_owned() }
}
