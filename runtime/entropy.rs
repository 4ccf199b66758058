//! Stands in for the system's random bytes on Linux, so that a report is the same in every run.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use std::sync::{LazyLock, Mutex, PoisonError};

const HASH_KEY_BYTE: u8 = 0x5a;

static GENERATOR: LazyLock<Mutex<Pcg64>> = LazyLock::new(|| {
    let seed = std::env::var("KATA_SEED").ok().and_then(|seed| seed.parse().ok());
    Mutex::new(Pcg64::seed_from_u64(seed.unwrap_or(0)))
});

/// A program may replace this function of libc. `std` calls it with a flag, for the keys of hash collections.
/// Those are fixed, so a `HashSet` always has the same order. Crates such as `rand` call it with no flag,
/// and get new bytes each time, which follow from the seed.
#[unsafe(no_mangle)]
unsafe extern "C" fn getrandom(buffer: *mut u8, length: usize, flags: u32) -> isize {
    if length == 0 {
        return 0;
    }
    // SAFETY: the caller passes a buffer of `length` bytes, as getrandom(2) requires. It is filled before it is used.
    let bytes = unsafe {
        buffer.write_bytes(HASH_KEY_BYTE, length);
        std::slice::from_raw_parts_mut(buffer, length)
    };
    if flags == 0 {
        GENERATOR.lock().unwrap_or_else(PoisonError::into_inner).fill_bytes(bytes);
    }
    length as isize
}
