//! part = "lotto_prize"
//! mistake = "Your code counts a number only when it is in the same place in both lists."
//! hint = "Should [1, 2] win against [2, 1]?"

pub fn lotto_prize(attempt: &[u32], winning: &[u32], prizes: &[u64]) -> u64 {
    let mut matches = 0;
    for i in 0..attempt.len() {
        if winning[i] == attempt[i] {
            matches += 1;
        }
    }
    let missed = attempt.len() - matches;
    if missed < prizes.len() {
        return prizes[missed];
    }
    0
}
