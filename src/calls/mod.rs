//! Calls that nobody wrote: seeded calls of the reference's public functions, and other code's answers to them.
//!
//! `surface` finds what can be called, with the `types` that it takes. `generate` makes the calls from the kata's
//! `literals`. A `caller` runs them on one build, through a generated `driver` in a package. `reference` has the right
//! answers, `differences` the shortest calls on which other code disagrees, and `written` those as Rust.
//! `recorded` keeps a few answers for checking near misses.

mod caller;
#[cfg(feature = "instructor")]
mod differences;
mod driver;
mod generate;
mod literals;
mod recorded;
mod reference;
#[cfg(feature = "instructor")]
mod smaller;
mod surface;
mod types;
#[cfg(feature = "instructor")]
mod written;

#[cfg(feature = "instructor")]
pub(crate) use differences::{Comparer, Difference};
pub(crate) use literals::ADOPTED_TESTS;
pub(crate) use recorded::{Recorded, Witness};
