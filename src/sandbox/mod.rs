//! The **run** stage: starts confined processes, holds them to their limits, and records what they do.
//!
//! It observes and does not judge: no expected value comes near it.

mod budget;
mod connection;
mod console;
mod ending;
mod frames;
mod observation;
mod permissions;
pub(crate) mod platform;
mod probe;
mod probe_binary;
mod process;
mod scratch;
mod watchdog;
mod whole_program;

pub use budget::{Budget, Overrun};
pub use console::Console;
pub use observation::{Ask, Observation, Reply, Stop};
pub use probe::Probe;
pub(crate) use probe::{Answerer, NoStandIns};
pub use process::{Cancel, Watched};

pub(crate) use probe_binary::ProbeBinary;

pub(crate) use permissions::{ChosenVariant, Permissions};
pub(crate) use whole_program::{ProgramInput, ProgramOutcome};
