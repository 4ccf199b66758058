// Supplied with the kata. There is no need to edit it: grading always uses the kata's own copy.

// Your program does not have to use everything in this file.
#![allow(dead_code)]

use std::hash::{BuildHasher, RandomState};

use rand::SeedableRng;
use rand_pcg::Pcg64;

/// Makes the random number generator. Call it once, in `main`, and pass it on as `&mut rng`.
///
/// Every run gets different numbers, unless the environment variable `KATA_SEED` is set:
/// runs with the same seed get the same numbers.
pub fn new_rng() -> Pcg64 {
    let Some(text) = std::env::var_os("KATA_SEED") else {
        // The standard library keys its hashers from the operating system's randomness.
        return Pcg64::seed_from_u64(RandomState::new().hash_one(()));
    };
    let text = text.to_string_lossy();
    let Ok(seed) = text.trim().parse() else {
        eprintln!(
            "KATA_SEED must be a whole number from 0 to {}, but it is {text:?}.",
            u64::MAX
        );
        std::process::exit(1);
    };
    Pcg64::seed_from_u64(seed)
}
