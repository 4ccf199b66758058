//! part = "lotto_prize_search"
//! mistake = "Your code gives the right results, but it is a copy of `lotto_prize`."
//! hint = "Changing the names is not enough. What becomes easy when a list is sorted?"

pub fn lotto_prize_search(attempt: &[u32], winning: &[u32], prizes: &[u64]) -> u64 {
    let mut hits = 0;
    for i in 0..attempt.len() {
        if winning.contains(&attempt[i]) {
            hits += 1;
        }
    }
    let wrong = attempt.len() - hits;
    if wrong < prizes.len() {
        return prizes[wrong];
    }
    0
}
