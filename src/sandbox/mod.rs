//! The **run** stage: starts confined processes, holds them to their limits, and records what they do.
//!
//! It observes and does not judge: no expected value comes near it.

mod connection;
mod observation;
pub(crate) mod platform;
mod probe;
mod probe_binary;
mod process;
mod scratch;
mod watchdog;
mod whole_program;

pub(crate) use observation::Console;
pub(crate) use observation::{Ask, Observation, Reply, Stop};
pub(crate) use probe::{Answerer, NoStandIns, Probe};
pub(crate) use probe_binary::{ChosenVariant, Permissions, ProbeBinary, variable_of_program};
pub(crate) use process::{Cancel, Watched};
pub(crate) use watchdog::{Budget, Overrun};
pub(crate) use whole_program::{ProgramInput, ProgramOutcome};
