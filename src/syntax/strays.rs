//! The released paths of what `stray_text.rs` holds.

pub use super::stray_text::{StrayText as Stray, stray_text as strays};
