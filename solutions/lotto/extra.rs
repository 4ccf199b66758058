// Extra credit.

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
    use rand::RngExt;

    let mut numbers = generate_numbers(rng, limit, num);
    numbers.push(rng.random_range(1..=super_limit));
    numbers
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
    if !s_num {
        return lotto_prize(attempt, winning, prizes);
    }
    let regular = attempt.len() - 1;
    let prize = lotto_prize(&attempt[..regular], &winning[..regular], prizes);
    if attempt.last() == winning.last() {
        prize * multiplier
    } else {
        prize
    }
}

/// Gives the results of `lotto_prize` by sorting the winning numbers and searching them.
pub fn lotto_prize_search(attempt: &[u32], winning: &[u32], prizes: &[u64]) -> u64 {
    let mut sorted = winning.to_vec();
    sorted.sort();
    let missed = attempt
        .iter()
        .filter(|number| sorted.binary_search(number).is_err())
        .count();
    prizes.get(missed).copied().unwrap_or(0)
}
