//! part = "lotto_prize_search"
//! mistake = "Matches are overlooked when the winning numbers are not in rising order."
//! hint = "What does a binary search assume about its list?"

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
