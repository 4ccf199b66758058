//! What the grader learns from a call to a probe, and from the end of its process.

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
