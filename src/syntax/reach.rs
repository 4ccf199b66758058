//! The released paths of what `definitions.rs` and `mentions.rs` hold.

pub use super::definitions::{Definition, DefinitionIndex as Program};
pub use super::mentions::{Usage, mentions, mentions_name};
