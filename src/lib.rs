//! Rust exercises for beginners, and the grader that runs them. `ARCHITECTURE.md` maps the modules.
//!
//! ```no_run
//! use kata::{build::Builder, course::Course, pipeline::{Grader, Options}, read};
//!
//! # fn main() -> kata::error::Result<()> {
//! let katas = Course::shipped().katas()?;
//! let upload = read::Upload::open("handed-in.zip".as_ref())?;
//! let kata = read::infer(&upload, &katas)?;
//! let builder = Builder::open(|| ())?;
//! let grade = Grader::new(&builder, kata).grade(&read::read(&upload, kata)?, &Options::default())?;
//! println!("{} of {}", grade.score, grade.max);
//! # Ok(())
//! # }
//! ```

// Shared modules have helpers that only the instructors' commands call. The default build finds what is really unused.
#![cfg_attr(not(feature = "instructor"), allow(dead_code, unused_imports))]

#[cfg(feature = "instructor")]
mod author;
pub mod build;
mod calls;
pub mod course;
pub mod error;
mod explain;
mod judge;
mod near_miss;
pub mod pipeline;
pub mod read;
mod repair;
pub mod result;
mod sandbox;
mod student;

#[path = "../runtime/wire/mod.rs"]
pub mod wire;

#[doc(hidden)]
pub mod internals;

#[cfg(feature = "instructor")]
mod class;
mod cli;
mod compiler;
mod files;
mod report;
mod rules;
mod score;
mod syntax;
mod text;
mod trace;

/// Property tests run the same cases each time.
#[cfg(test)]
fn seeded_cases() -> proptest::prelude::ProptestConfig {
    use proptest::{prelude::ProptestConfig, test_runner::RngSeed};
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}
