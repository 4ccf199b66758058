//! part = "lotto_prize"
//! mistake = "Your code pays the right prizes, but you rewrote the function. The task is to fix it."
//! hint = "Start again from the given code. Each bug needs only a small change, or a moved brace."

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
