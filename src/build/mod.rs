//! The **build** stage: turns a submission into a probe, with one `rustc` call when the code compiles.
//!
//! What a teacher would fix by hand is repaired in the grader's own copy, the draft. A function that still does
//! not compile gets a body that panics, and the rest is built again. A student's Cargo.toml is never used.

pub(crate) mod built;
pub(crate) mod compiler_repairs;
mod corrections;
pub(crate) mod draft;
mod explain;
mod folder;
mod foreign_text;
mod generated;
mod given_library;
mod glue;
mod isolate;
mod names;
mod own_methods;
pub(crate) mod package;
mod probe_source;
mod programs;
mod recovery;
mod rejection;
pub(crate) mod repairs;
mod stray_io;
mod student;
mod test_list;
mod tips;
mod traced;
pub(crate) mod unit;
mod variants;
mod warnings;

pub use crate::compiler::Builder;
pub(crate) use built::Built;
pub(crate) use student::build;
pub(crate) use test_list::TestFunction;

pub(crate) use built::{BuiltPackage, BuiltTest};
pub(crate) use built::{Linted, Style};
pub(crate) use own_methods::calls_to_own_methods;
pub(crate) use student::build_variants;
pub(crate) use tips::{Tip, tips};
pub(crate) use traced::{Traced, TracedBuild};
pub(crate) use variants::{Variant, Variants};
