//! Runs `rustc` in the sandbox, and keeps what every build needs. It knows no kata.

mod builder;
mod cache;
mod cargo;
#[cfg(feature = "instructor")]
mod cargo_test;
mod cleaning;
mod diagnostics;
mod earlier_builds;
pub(crate) mod generated;
mod libraries;
mod lints;
mod outcome;
mod plan;
mod project;
mod rustc;
mod toolchain;

pub use builder::Builder;
pub use cache::Cache;
pub(crate) use cache::{BuildDir, with_retries};
#[cfg(feature = "instructor")]
pub(crate) use cargo_test::{CargoTest, CargoTests, TestResult};
pub(crate) use diagnostics::{Diagnostic, Fix, Location, OtherPlace, Warning};
pub use libraries::{LIBRARIES_LOCK, LIBRARIES_MANIFEST};
pub(crate) use lints::{Clipped, Formatted, Tool};
pub(crate) use outcome::{Breakdown, Outcome, require_built};
pub(crate) use plan::BuildPlan;
pub(crate) use rustc::{
    CompileLimits, CrateSettings, Goal, Job, RECIPE, executable_name, write_data, write_sources,
};
