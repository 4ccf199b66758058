//! part = "lotto_prize"
//! mistake = "Your code counts one match too many."
//! hint = "How many numbers have matched before the loop starts?"

pub fn lotto_prize(attempt: &[u32], winning: &[u32], prizes: &[u64]) -> u64 {
    let mut matches = 1;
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
