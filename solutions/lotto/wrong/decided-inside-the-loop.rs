//! part = "lotto_prize"
//! mistake = "An attempt that wins anything gets the smallest prize."
//! hint = "How many numbers have been looked at when the prize is chosen? Follow the braces."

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
