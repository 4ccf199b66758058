//! What the grader learns from a call to a probe: its answers, its dialogue, and how its process ended.

use super::platform::{self, Death};
use super::process::Watched;
use super::watchdog::Overrun;
use crate::error::{Error, Result};
use crate::wire::{Answer, Halt, Summary, Value};

/// Why a call gave no answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    /// The probe itself reported why, such as a panic.
    Halted(Halt),
    /// It used up its CPU time.
    Endless,
    /// It printed too much.
    Flood,
    /// It used too much memory.
    Memory,
    /// It slept or waited for too long.
    Blocked,
    Crashed,
    /// The sandbox ended it for a system call.
    Forbidden,
    /// It sent something that is no valid message.
    Garbled,
    /// Its answer was too large.
    TooLarge,
    /// It read more lines than the case types.
    NoInputLeft,
    /// It gave a stand-in arguments that the real function refuses.
    BadCall {
        function: String,
        args: Vec<Value>,
        /// What its `accepts` says. `None` if the reference gives no answer to the call.
        objection: Option<String>,
    },
    /// It called a function that this copy of the kata has no stand-in for.
    NoStandIn {
        function: String,
    },
}

impl Stop {
    /// Whether finding this out again would take long.
    pub fn is_slow(&self) -> bool {
        matches!(self, Stop::Endless | Stop::Flood | Stop::Memory | Stop::Blocked)
    }
}

/// What happened in one trial.
#[derive(Clone, Debug, Default)]
pub struct Observation {
    pub summary: Summary,
    pub stop: Option<Stop>,
}

/// A probe's call to a stand-in.
pub struct Ask {
    pub function: usize,
    pub args: Vec<Value>,
    pub seed: u64,
    pub nested: bool,
}

/// The grader's answer to an [`Ask`], or its reason to end the call.
pub type Reply = std::result::Result<Answer, Stop>;

impl Observation {
    /// A call that gave no answer.
    pub(super) fn stopped(stop: Stop) -> Observation {
        Observation { summary: Summary::default(), stop: Some(stop) }
    }
}

/// Waits for a process that has closed its output. It is an error if the student's code did not cause its end.
pub(super) fn wait_for(watched: &Watched) -> Result<Stop> {
    let status = match watched.finish().map_err(|why| interrupted(&format!("lost ({why})")))? {
        Ok(status) => status,
        Err(Overrun::Cancelled) => return Err(Error::Cancelled),
        Err(Overrun::Time) => return Ok(Stop::Endless),
        Err(Overrun::Blocked) => return Ok(Stop::Blocked),
        Err(Overrun::Memory) => return Ok(Stop::Memory),
    };
    if let Some(code) = platform::exit_code(status) {
        return Ok(Stop::Halted(Halt::Exited { code }));
    }
    match platform::death(status) {
        Death::Killed => Err(interrupted("killed from outside, perhaps for lack of memory")),
        Death::Forbidden => Ok(Stop::Forbidden),
        Death::Natural if platform::wrote_too_large_a_file(status) => Ok(Stop::Memory),
        Death::Natural => Ok(Stop::Crashed),
    }
}

/// Whether the error output of a process that crashed says that an allocation failed.
pub(super) fn tells_of_no_memory(errors: &[u8]) -> bool {
    String::from_utf8_lossy(errors).contains("memory allocation of")
}

fn interrupted(how: &str) -> Error {
    Error::Fault(format!("a program under test was {how}; run the check again"))
}

/// What one case types, and what the program has printed.
#[derive(Clone, Debug, Default)]
pub struct Console {
    to_type: Vec<String>,
    typed: Vec<TypedLine>,
    printed: Vec<u8>,
    most_kept: usize,
    activity: usize,
    /// The first text that was still in the program's buffer when it waited for input.
    pub unflushed: Option<String>,
}

#[derive(Clone, Debug)]
struct TypedLine {
    /// How many bytes had been printed before it.
    after: usize,
    text: String,
}

impl Console {
    /// A console that types these lines, and keeps the first `most_kept` bytes of output.
    pub fn new(to_type: &[String], most_kept: usize) -> Console {
        Console { to_type: to_type.to_vec(), most_kept, ..Console::default() }
    }

    pub(super) fn print(&mut self, bytes: &[u8]) {
        self.activity += 1;
        self.printed.extend(bytes.iter().take(self.most_kept - self.printed.len()));
    }

    pub(super) fn type_line(&mut self) -> Option<String> {
        let line = self.to_type.get(self.typed.len())?.clone();
        self.activity += 1;
        self.typed.push(TypedLine { after: self.printed.len(), text: line.clone() });
        Some(line)
    }

    /// A count that grows whenever something is printed or typed.
    pub fn activity(&self) -> usize {
        self.activity
    }

    pub fn typed(&self) -> impl Iterator<Item = &str> {
        self.typed.iter().map(|line| line.text.as_str())
    }

    pub fn printed(&self) -> String {
        String::from_utf8_lossy(&self.printed).into_owned()
    }

    /// Whether the output is UTF-8. Its last character may be cut off.
    pub fn printed_only_utf8(&self) -> bool {
        match str::from_utf8(&self.printed) {
            Ok(_) => true,
            Err(error) => error.error_len().is_none(),
        }
    }

    /// The dialogue so far.
    ///
    /// Typed input appears «like this». A printed `«` is doubled, so printing can't pass for typing.
    pub fn transcript(&self) -> String {
        let printed =
            |range: std::ops::Range<usize>| String::from_utf8_lossy(&self.printed[range]).replace('«', "««");
        let mut transcript = String::new();
        let mut done = 0;
        for TypedLine { after, text } in &self.typed {
            transcript += &format!("{}«{text}»\n", printed(done..*after));
            done = *after;
        }
        transcript + &printed(done..self.printed.len())
    }
}
