//! part = "lotto_prize"
//! mistake = "The prize is picked by the number of matches, so the jackpot is never paid."
//! hint = "The jackpot is at index 0. What is 0 when every number is right?"

pub fn lotto_prize(attempt: &[u32], winning: &[u32], prizes: &[u64]) -> u64 {
    let mut matches = 0;
    for i in 0..attempt.len() {
        if winning.contains(&attempt[i]) {
            matches += 1;
        }
    }
    let missed = attempt.len() - matches;
    if missed < prizes.len() {
        return prizes[matches];
    }
    0
}
