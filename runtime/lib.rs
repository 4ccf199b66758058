//! The runtime that is linked into each probe: a program that calls its functions on request.
//!
//! It is built once, optimised, in the user's cache. It knows no kata and judges nothing.

mod ahead;
mod call_log;
pub mod console;
#[cfg(target_os = "linux")]
mod entropy;
// It is named here only so that clippy sees it. Probes get it from `with_instances.rs`.
#[cfg(clippy)]
mod instances;
mod link;
mod panics;
pub mod probe;
// It is a library of its own, and is named here only so that clippy sees it.
#[cfg(all(clippy, target_os = "linux"))]
mod rename;
pub mod stand_in;
#[cfg(target_os = "linux")]
mod started_program;
pub mod tests;
mod threads;
// The compiler would otherwise see `Value::Option`, and write `std::option::Option` in its messages to students.
#[doc(hidden)]
pub mod wire;
