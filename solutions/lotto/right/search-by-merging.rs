//! about = "Sorts both lists and walks along them side by side."

pub fn lotto_prize_search(attempt: &[u32], winning: &[u32], prizes: &[u64]) -> u64 {
    let mut mine = attempt.to_vec();
    let mut drawn = winning.to_vec();
    mine.sort();
    drawn.sort();
    let (mut i, mut j) = (0, 0);
    let mut missed = mine.len();
    while i < mine.len() && j < drawn.len() {
        if mine[i] < drawn[j] {
            i += 1;
            continue;
        }
        if mine[i] == drawn[j] {
            missed -= 1;
        }
        j += 1;
    }
    if missed < prizes.len() {
        prizes[missed]
    } else {
        0
    }
}
