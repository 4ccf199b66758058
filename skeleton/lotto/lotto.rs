// The lottery's three functions. README.md describes them; start with `lotto_prize`.

use rand::RngExt;
use rand_pcg::Pcg64;

/// Draws `num` different numbers from 1 to `limit`, both ends included.
///
/// `None` means "use the default": 34 for `limit`, and 5 for `num`.
pub fn generate_numbers(rng: &mut Pcg64, limit: Option<u32>, num: Option<usize>) -> Vec<u32> {
    todo!()
}

/// The prize that `attempt` wins: `prizes[0]` with every number right, `prizes[1]` with all but
/// one, and so on. Past the end of `prizes`, the prize is 0.
///
/// This version has six faults. The comments are right; make the code do what they say.
pub fn lotto_prize(attempt: &[u32], winning: &[u32], prizes: &[u64]) -> u64 {
    // Before we have looked at any number, nothing has matched.
    let mut matches = 1;
    // Look at every number of the attempt.
    for i in 1..attempt.len() {
        // Is it one of the winning numbers?
        if attempt.contains(&attempt[i]) {
            // Then it is one more match.
            matches += 1;
        }
        // When all the numbers have been looked at, work out how many were missed.
        let missed = attempt.len() - matches;
        // Does the list have a prize for that many misses?
        if missed <= prizes.len() {
            // No misses take the first prize, one miss takes the second, and so on.
            return prizes[matches];
        }
    }
    // Too many misses: no prize.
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
    todo!()
}
