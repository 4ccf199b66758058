//! about = "The repair looks for each winning number in the attempt, and turns the comparison round."

pub fn lotto_prize(attempt: &[u32], winning: &[u32], prizes: &[u64]) -> u64 {
    let mut matches = 0;
    for i in 0..winning.len() {
        if attempt.contains(&winning[i]) {
            matches = matches + 1;
        }
    }
    let missed = winning.len() - matches;
    if prizes.len() > missed {
        return prizes[missed];
    }
    0
}
