//! part = "lotto_prize"
//! mistake = "Your code picks the prize by the number of matches, so it never pays the jackpot when all numbers match."
//! hint = "The jackpot is at index 0. Which count is 0 when every number is right?"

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
