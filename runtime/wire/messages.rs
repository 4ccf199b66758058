//! The messages between the grader and a probe. None of them holds an expected value.

use super::{Call, FromValue, Value, choice, record};

/// Opens each [`Event`], and is followed by its length in four bytes. What lies between
/// events is what the program printed, so the grader sees both in their true order.
pub const MARKER: &[u8] = b"\xff\0kata\xfe\x01";

/// What `todo!()` and `unimplemented!()` say, alone or before a colon.
pub(crate) const UNFINISHED: [&str; 2] = ["not yet implemented", "not implemented"];
/// Opens the message of the panic that stands in place of a body that does not compile. A number follows.
pub(crate) const BROKEN_BODY: &str = "__kata_broken_body_";
/// The message for a test that has returned an `Err`. The error itself is in the error output.
pub(crate) const RETURNED_ERROR: &str = "the test returned an error";

/// The environment variable that is set for a probe that may start threads.
pub(crate) const THREADS_VARIABLE: &str = "KATA_THREADS";

/// The most seeds in one [`AsksAhead`].
pub(crate) const MOST_SEEDS_AHEAD: usize = 256;

#[derive(Clone, Debug)]
pub struct Request {
    pub function: usize,
    pub trials: Vec<Trial>,
    pub most_scripted_calls: u32,
}
record!(Request { function, trials, most_scripted_calls });

#[derive(Clone, Debug)]
pub struct Trial {
    pub args: Vec<Value>,
    pub seed: u64,
    pub times: u32,
    pub slots: Vec<Slot>,
}
record!(Trial { args, seed, times, slots });

/// What answers in place of a function that the function under test may call.
#[derive(Clone, Debug)]
pub struct Slot {
    pub function: usize,
    pub direct: Source,
    /// For calls from inside another stand-in, which scripts and logs leave alone.
    pub nested: Source,
    pub logged: bool,
}
record!(Slot { function, direct, nested, logged });

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Own,
    Script { answers: Vec<Value> },
    Grader,
}
choice!(Source { Own {}, Script { answers }, Grader {} });

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Some of the answers of a repeated call.
    Returned {
        answers: Vec<Value>,
    },
    Finished {
        summary: Summary,
    },
    /// Wants an [`Answer`].
    Asks {
        function: usize,
        args: Vec<Value>,
        seed: u64,
        nested: bool,
    },
    /// What is printed between this and `Reads` had not been flushed.
    Flushes,
    /// Wants a line of input.
    Reads,
    /// A test has started a thread. Only its first is reported.
    StartsThread,
}
choice!(Event {
    Returned { answers },
    Finished { summary },
    Asks { function, args, seed, nested },
    Flushes {},
    Reads {},
    StartsThread {}
});

#[derive(Clone, Debug)]
pub struct Answer {
    pub value: Value,
    /// The same arguments will get the same answer, so the probe need not ask again.
    pub pure: bool,
}
record!(Answer { value, pure });

/// Repeats the last [`Event::Asks`] with the seeds that later calls may have. It travels as an event does.
///
/// It wants a list with the answers for the first of these seeds, which may be empty.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct AsksAhead {
    pub seeds: Vec<u64>,
}
record!(AsksAhead { seeds });

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    pub answers: Vec<Value>,
    pub halt: Option<Halt>,
    pub calls: Vec<Call>,
    /// The generator that the function was handed is as it was before.
    pub generator_unused: bool,
    /// Two stand-ins were handed a generator in the same state.
    pub generator_copied: bool,
}
record!(Summary { answers, halt, calls, generator_unused, generator_copied });

/// Why a call did not return. The probe goes on after a panic, and ends after any other.
#[derive(Clone, Debug, PartialEq)]
pub enum Halt {
    Panicked {
        message: String,
        file: String,
        line: u32,
    },
    Exited {
        code: i32,
    },
    TooManyCalls {
        function: String,
    },
    Slept,
    /// A value from the grader does not fit the function's signature.
    WrongType {
        wanted: String,
    },
}
choice!(Halt {
    Panicked { message, file, line },
    Exited { code },
    TooManyCalls { function },
    Slept {},
    WrongType { wanted }
});
