//! The parts of the Rust toolchain that katas need, beyond the compiler and cargo.

use crate::course::Kata;
use std::collections::BTreeSet;

/// Their names in rustup.
pub(super) fn needed_by(katas: &[&Kata]) -> BTreeSet<&'static str> {
    katas.iter().flat_map(|kata| kata.linters()).map(|linter| linter.name()).collect()
}
