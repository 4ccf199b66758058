//! Proves a kata's checks by grading its own solutions, through the pipeline that students use.

mod expectation;
mod listed_tests;
pub mod mutants;
mod proofs;
mod recording;
mod weak_checks;

pub use expectation::problem;
pub use proofs::{Proof, verify};
pub use recording::record;
