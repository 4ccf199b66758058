//! part = "lotto_prize_search"
//! mistake = "Your code misses matches when the winning numbers are not sorted."
//! hint = "What must be true of a list before you use a binary search on it?"

pub fn lotto_prize_search(attempt: &[u32], winning: &[u32], prizes: &[u64]) -> u64 {
    let mut missed = 0;
    for number in attempt {
        if winning.binary_search(number).is_err() {
            missed += 1;
        }
    }
    if missed < prizes.len() {
        prizes[missed]
    } else {
        0
    }
}
