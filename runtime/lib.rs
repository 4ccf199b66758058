//! The runtime that is linked into each probe: a program that calls its functions on request.
//!
//! It is built once, optimised, in the user's cache. It knows no kata and judges nothing.

pub mod console;
mod instances;
mod link;
pub mod probe;
pub mod stand_in;
pub mod tests;
pub mod wire;
