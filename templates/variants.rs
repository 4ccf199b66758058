//! Goes into a program that has several variants of a function. It picks one, and ends it if it loops too long.
//!
//! It counts steps and not time, so that the result is the same on a busy machine.

extern crate std;

use self::std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static CHOSEN: AtomicUsize = AtomicUsize::new(0);
static MOST_STEPS: AtomicUsize = AtomicUsize::new(0);
static STEPS: AtomicUsize = AtomicUsize::new(0);
static DEPTH: AtomicUsize = AtomicUsize::new(0);

/// A call that has not returned yet. The outermost one starts the count of steps again.
pub struct Call;

impl Call {
    pub fn begin() -> Call {
        if MOST_STEPS.load(Relaxed) == 0 {
            CHOSEN.store(number("KATA_VARIANT"), Relaxed);
            MOST_STEPS.store(number("KATA_MOST_STEPS"), Relaxed);
        }
        if DEPTH.fetch_add(1, Relaxed) == 0 {
            STEPS.store(0, Relaxed);
        }
        step();
        Call
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        DEPTH.fetch_sub(1, Relaxed);
    }
}

fn number(variable: &str) -> usize {
    match std::env::var(variable) {
        Ok(text) => text.parse().unwrap_or(usize::MAX),
        Err(_) => usize::MAX,
    }
}

pub fn is_chosen(variant: usize) -> bool {
    CHOSEN.load(Relaxed) == variant
}

/// One call, or one pass of a loop. A panic would not do, since a test may expect one.
pub fn step() {
    if STEPS.fetch_add(1, Relaxed) > MOST_STEPS.load(Relaxed) {
        std::process::abort();
    }
}
