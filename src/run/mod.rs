//! The **run** stage: starts confined processes, holds them to their limits, and records what they do.
//!
//! It observes and does not judge: no expected value comes near it.

mod console;
mod frames;
mod probe;
mod process;
mod watchdog;

pub use console::Console;
pub use probe::{Ask, Observation, Probe, Program, Reply, Stop};
pub use process::{Budget, Cancel, Overrun, Watched};
