//! about = "The repair loops over the numbers themselves, not over their indices."

pub fn lotto_prize(attempt: &[u32], winning: &[u32], prizes: &[u64]) -> u64 {
    let mut matches = 0;
    for number in attempt {
        if winning.contains(number) {
            matches += 1;
        }
    }
    let missed = attempt.len() - matches;
    if missed < prizes.len() {
        return prizes[missed];
    }
    0
}
