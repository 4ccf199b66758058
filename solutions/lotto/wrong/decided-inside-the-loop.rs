//! part = "lotto_prize"
//! mistake = "Your code pays the smallest prize for every attempt that wins something."
//! hint = "How many numbers has your code checked when it chooses the prize? Look at the braces."

pub fn lotto_prize(attempt: &[u32], winning: &[u32], prizes: &[u64]) -> u64 {
    let mut matches = 0;
    for i in 0..attempt.len() {
        if winning.contains(&attempt[i]) {
            matches += 1;
        }
        let missed = attempt.len() - matches;
        if missed < prizes.len() {
            return prizes[missed];
        }
    }
    0
}
