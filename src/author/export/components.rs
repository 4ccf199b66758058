//! The parts of the Rust toolchain that katas need, beyond the compiler and cargo.

use crate::course::{Kata, package_of};
use crate::error::Result;
use std::collections::BTreeSet;

/// Their names in rustup.
pub(super) fn needed_by(katas: &[&Kata]) -> Result<BTreeSet<&'static str>> {
    let mut components = BTreeSet::new();
    for kata in katas {
        if let Some(package) = package_of(kata)? {
            components.extend(package.linters().iter().map(|linter| linter.name()));
        }
    }
    Ok(components)
}
