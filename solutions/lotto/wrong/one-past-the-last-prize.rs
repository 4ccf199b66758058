//! part = "lotto_prize"
//! mistake = "It panics when an attempt is one match short of the smallest prize."
//! hint = "A list of three prizes has which indices?"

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
