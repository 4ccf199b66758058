//! part = "lotto_prize"
//! mistake = "The prizes are right, but the function was rewritten and not repaired."
//! hint = "Start again from the given statements. Each fault needs only a small change, or a brace moved."

pub fn lotto_prize(attempt: &[u32], winning: &[u32], prizes: &[u64]) -> u64 {
    let mut missed = 0;
    for number in attempt {
        if !winning.contains(number) {
            missed += 1;
        }
    }
    if missed < prizes.len() {
        prizes[missed]
    } else {
        0
    }
}
