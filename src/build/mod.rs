//! The **build** stage: turns a submission into a probe, with one `rustc` call when the code compiles.
//!
//! A function of the draft that does
//! not compile gets a body that panics, and the rest is built again. A student's Cargo.toml is never used.

pub(crate) mod built;
pub(crate) mod files;
mod isolate;
pub(crate) mod package;
mod programs;
mod recovery;
pub(crate) mod student;
mod test_list;
mod variants;
pub(crate) mod warnings;

pub use crate::compiler::Builder;
pub(crate) use built::Built;
pub(crate) use student::build;
pub(crate) use test_list::TestFunction;

pub(crate) use built::Style;
pub(crate) use built::{BuiltPackage, BuiltTest, TestKind};
pub(crate) use files::own_methods::calls_to_own_methods;
pub(crate) use student::Inputs;
pub(crate) use student::build_variants;
pub(crate) use variants::{Variant, Variants};
