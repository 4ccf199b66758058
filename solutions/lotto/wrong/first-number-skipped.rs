//! part = "lotto_prize"
//! mistake = "Your code never counts the first number of the attempt as a match."
//! hint = "What is the index of the first item in a list?"

pub fn lotto_prize(attempt: &[u32], winning: &[u32], prizes: &[u64]) -> u64 {
    let mut matches = 0;
    for i in 1..attempt.len() {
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
