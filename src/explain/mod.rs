//! Words for a beginner about the compiler's messages, panics and text that is not Rust.

pub(crate) mod assertion;
mod common_errors;
pub(crate) mod corrections;
pub(crate) mod differences;
pub(crate) mod error_help;
pub(crate) mod explainer;
pub(crate) mod foreign_text;
pub(crate) mod panic_help;
