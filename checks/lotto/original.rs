// What a repair is held to. It is kept apart from the skeleton, which a student may edit in place.

pub fn lotto_prize(attempt: &[u32], winning: &[u32], prizes: &[u64]) -> u64 {
    let mut matches = 1;
    for i in 1..attempt.len() {
        if attempt.contains(&attempt[i]) {
            matches += 1;
        }
        let missed = attempt.len() - matches;
        if missed <= prizes.len() {
            return prizes[matches];
        }
    }
    0
}
