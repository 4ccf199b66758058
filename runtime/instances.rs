//! Instantiates the generic code that most probes need.
//!
//! An unoptimised build reuses what a library has instantiated, so this code is
//! neither compiled again in each check nor run unoptimised.

use crate::probe::Invocation;
use crate::stand_in::Switch;
use crate::wire::ToValue;
use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use std::hint::black_box;

macro_rules! passing {
    ($($type:ty),*) => {$(
        black_box((Invocation::take::<$type> as fn(_) -> _, Switch::take::<$type> as fn(_) -> _));
        black_box((<$type as ToValue>::to_value as fn(_) -> _, <$type as ToValue>::write as fn(_, _)));
    )*};
}

macro_rules! drawing {
    ($rng:ident: $($int:ty),*) => {$(
        let (low, high): ($int, $int) = black_box((0, 9));
        let mut list: Vec<$int> = (low..=high).collect();
        black_box(($rng.random_range(low..high), $rng.random_range(low..=high)));
        black_box(((low..=high).sample($rng, black_box(1)), (low..=high).choose($rng)));
        black_box(list.sample($rng, black_box(1)).copied().collect::<Vec<$int>>());
        black_box((list.choose($rng), list.contains(&low)));
        black_box(list.partial_shuffle($rng, black_box(1)));
        list.shuffle($rng);
        list.sort();
        list.sort_unstable();
    )*};
}

#[unsafe(no_mangle)]
fn kata_instances(rng: &mut Pcg64, call: &mut Invocation) {
    passing!((), bool, char, i32, i64, u32, u64, usize, f64, String, &str, Pcg64);
    passing!(Option<i32>, Option<u32>, Option<usize>, (u32, u32), (f64, f64, u32));
    passing!(Vec<i32>, Vec<u32>, Vec<String>, &[i32], &[u32], &[u64], &[f64]);
    drawing!(rng: u32, usize, i32);
    black_box((rng.random::<f64>(), rng.random_bool(black_box(0.5)), rng.random_range(0.0..black_box(1.0))));
    black_box(rand::seq::index::sample(rng, black_box(2), black_box(1)));
    black_box(Pcg64::seed_from_u64 as fn(_) -> _);
    call.terminate(());
}
