//! about = "Makes a prize for each number of misses, and waits for the largest."

pub fn simulate_lotto(
    rng: &mut Pcg64,
    your_numbers: &[u32],
    max_pick: u32,
    max_plays: Option<u32>,
) -> u32 {
    let allowed = max_plays.unwrap_or(10000);
    let mut prizes = vec![0; your_numbers.len()];
    for i in 0..prizes.len() {
        prizes[i] = 10 * (prizes.len() - i) as u64;
    }
    for play in 1..=allowed {
        let winning = generate_numbers(rng, Some(max_pick), Some(your_numbers.len()));
        if lotto_prize(your_numbers, &winning, &prizes) == prizes[0] {
            return play;
        }
    }
    allowed
}
