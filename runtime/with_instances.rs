//! The crate that a probe names: the runtime, and the generic code that most probes need.
//!
//! They are two crates because a fully optimised one, as the runtime is, shares no instances of generic code.

mod instances;

pub use kata_runtime::*;
