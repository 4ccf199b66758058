// Extra credit. Any method is allowed in this file, and so are `break` and `continue`.

use rand::RngExt;
use rand_pcg::Pcg64;

use crate::lotto::{generate_numbers, lotto_prize};

/// Draws as `generate_numbers` does, and puts one more number last: the super pick, from 1 to
/// `super_limit`. The super pick may equal one of the other numbers.
pub fn generate_numbers_super(
    rng: &mut Pcg64,
    limit: Option<u32>,
    num: Option<usize>,
    super_limit: u32,
) -> Vec<u32> {
    todo!("use {rng:?}, {limit:?}, {num:?} and {super_limit}")
}

/// With `s_num`, the last number of each list is its super pick. The other numbers decide the
/// prize, and equal super picks multiply it by `multiplier`. Without `s_num`, as `lotto_prize`.
pub fn lotto_prize_super(
    attempt: &[u32],
    winning: &[u32],
    prizes: &[u64],
    s_num: bool,
    multiplier: u64,
) -> u64 {
    todo!("use {attempt:?}, {winning:?}, {prizes:?}, {s_num} and {multiplier}")
}

/// Gives the results of `lotto_prize` in another way, such as by sorting and searching, or with
/// sets. It neither calls `lotto_prize` nor copies it.
pub fn lotto_prize_search(attempt: &[u32], winning: &[u32], prizes: &[u64]) -> u64 {
    todo!("use {attempt:?}, {winning:?} and {prizes:?}")
}
