//! part = "lotto_prize"
//! mistake = "Your code pays the jackpot for every attempt, whatever the winning numbers are."
//! hint = "Where does your function look at the winning numbers?"

pub fn lotto_prize(attempt: &[u32], winning: &[u32], prizes: &[u64]) -> u64 {
    let mut matches = 0;
    for i in 0..attempt.len() {
        if attempt.contains(&attempt[i]) {
            matches += 1;
        }
    }
    let missed = attempt.len() - matches;
    if missed < prizes.len() {
        return prizes[missed];
    }
    0
}
