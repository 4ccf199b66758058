// The lottery's three functions.

use rand_pcg::Pcg64;

/// Draws `num` different numbers from 1 to `limit`, both ends included.
///
/// `None` means "use the default": 34 for `limit`, and 5 for `num`.
pub fn generate_numbers(rng: &mut Pcg64, limit: Option<u32>, num: Option<usize>) -> Vec<u32> {
    use rand::seq::IteratorRandom;

    let balls = 1..=limit.unwrap_or(34);
    balls.sample(rng, num.unwrap_or(5))
}

/// The prize that `attempt` wins: `prizes[0]` with every number right, `prizes[1]` with all but
/// one, and so on. Past the end of `prizes`, the prize is 0.
#[allow(clippy::needless_range_loop)]
pub fn lotto_prize(attempt: &[u32], winning: &[u32], prizes: &[u64]) -> u64 {
    let mut matches = 0;
    for i in 0..attempt.len() {
        if winning.contains(&attempt[i]) {
            matches += 1;
        }
    }
    let missed = attempt.len() - matches;
    if missed < prizes.len() {
        return prizes[missed];
    }
    0
}

/// Plays `your_numbers` against new draws from 1 to `max_pick`, until they take the jackpot or
/// `max_plays` is reached. Returns the number of plays, the winning one included.
///
/// `None` for `max_plays` means 10,000.
pub fn simulate_lotto(
    rng: &mut Pcg64,
    your_numbers: &[u32],
    max_pick: u32,
    max_plays: Option<u32>,
) -> u32 {
    let max_plays = max_plays.unwrap_or(10_000);
    let mut plays = 0;
    let mut jackpot = false;
    while !jackpot && plays < max_plays {
        let winning = generate_numbers(rng, Some(max_pick), Some(your_numbers.len()));
        // With a single prize on the list, nothing but the jackpot pays.
        jackpot = lotto_prize(your_numbers, &winning, &[1]) == 1;
        plays += 1;
    }
    plays
}
