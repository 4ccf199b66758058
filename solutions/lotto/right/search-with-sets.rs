//! about = "Counts the misses as the difference of two hash sets."

pub fn lotto_prize_search(attempt: &[u32], winning: &[u32], prizes: &[u64]) -> u64 {
    use std::collections::HashSet;

    let mine: HashSet<&u32> = attempt.iter().collect();
    let drawn: HashSet<&u32> = winning.iter().collect();
    let missed = mine.difference(&drawn).count();
    if missed < prizes.len() {
        prizes[missed]
    } else {
        0
    }
}
