//! part = "lotto_prize_search"
//! mistake = "Your code gives the right results, but it calls `lotto_prize`."
//! hint = "How could sorting, or a set, tell you how many numbers two lists share?"

pub fn lotto_prize_search(attempt: &[u32], winning: &[u32], prizes: &[u64]) -> u64 {
    crate::lotto::lotto_prize(attempt, winning, prizes)
}
