//! part = "lotto_prize_search"
//! mistake = "The results are right, but the code is a copy of lotto_prize."
//! hint = "New names do not make a new method. What becomes easy once a list is sorted?"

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
