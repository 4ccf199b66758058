//! Rust exercises for beginners, and the grader that runs them. `ARCHITECTURE.md` maps the modules.
//!
//! ```no_run
//! use kata::{build::Workshop, course::Course, pipeline::{Grader, Options}, read};
//!
//! # fn main() -> kata::error::Result<()> {
//! let katas = Course::shipped().katas()?;
//! let upload = read::Upload::open("handed-in.zip".as_ref())?;
//! let kata = read::infer(&upload, &katas)?;
//! let workshop = Workshop::open(|| ())?;
//! let grade = Grader::new(&workshop, kata).grade(&read::read(&upload, kata)?, &Options::default())?;
//! println!("{} of {}", grade.score, grade.max);
//! # Ok(())
//! # }
//! ```

pub mod build;
pub mod class;
pub mod course;
pub mod error;
pub mod export;
pub mod files;
pub mod judge;
pub mod pipeline;
pub mod platform;
pub mod read;
pub mod repair;
pub mod report;
pub mod result;
pub mod rules;
pub mod run;
mod score;
pub mod syntax;
pub mod text;
pub mod verify;
#[path = "../runtime/wire/mod.rs"]
pub mod wire;
pub mod work;

/// Property tests run the same cases each time.
#[cfg(test)]
fn seeded_cases() -> proptest::prelude::ProptestConfig {
    use proptest::{prelude::ProptestConfig, test_runner::RngSeed};
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}
