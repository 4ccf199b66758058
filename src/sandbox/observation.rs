//! What the grader learns from a call to a probe.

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
        why: String,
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
