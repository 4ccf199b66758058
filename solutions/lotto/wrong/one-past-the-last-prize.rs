//! part = "lotto_prize"
//! mistake = "Your code panics when an attempt has one match too few for the smallest prize."
//! hint = "Which indexes are valid in a list of three prizes?"

pub fn lotto_prize(attempt: &[u32], winning: &[u32], prizes: &[u64]) -> u64 {
    let mut matches = 0;
    for i in 0..attempt.len() {
        if winning.contains(&attempt[i]) {
            matches += 1;
        }
    }
    let missed = attempt.len() - matches;
    if missed <= prizes.len() {
        return prizes[missed];
    }
    0
}
