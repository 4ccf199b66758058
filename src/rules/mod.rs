//! The **rules** stage: holds each part's code, and the helpers that it leads to, against the course's rules.
//!
//! It reads the syntax tree, so a word in a comment or a string is no use of it.
//! `kinds.rs` has one function for each kind of rule: start there.

pub(crate) mod given_code;
mod inspector;
mod kinds;
pub(crate) mod lints;
pub(crate) mod lookups;
mod method_calls;
mod planted;
mod shape;
pub(crate) mod tips;

pub use inspector::{Breach, Inspector};
pub(crate) use kinds::title;
pub(crate) use lints::add_lints;
pub use planted::remaining_faults;
pub(crate) use planted::{find_bug, is_loop};
pub(crate) use tips::{Tip, tips};
