//! part = "lotto_prize_search"
//! mistake = "Your code counts a number only when it is in the same place in both sorted lists."
//! hint = "Try [1, 2, 3] against [2, 3, 4] on paper."

pub fn lotto_prize_search(attempt: &[u32], winning: &[u32], prizes: &[u64]) -> u64 {
    let mut mine = attempt.to_vec();
    let mut drawn = winning.to_vec();
    mine.sort();
    drawn.sort();
    let mut missed = 0;
    for i in 0..mine.len() {
        if mine[i] != drawn[i] {
            missed += 1;
        }
    }
    if missed < prizes.len() {
        prizes[missed]
    } else {
        0
    }
}
