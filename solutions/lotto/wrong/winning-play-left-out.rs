//! part = "simulate_lotto"
//! mistake = "The play that takes the jackpot is not counted."
//! hint = "What should come back when the very first draw wins?"

pub fn simulate_lotto(
    rng: &mut Pcg64,
    your_numbers: &[u32],
    max_pick: u32,
    max_plays: Option<u32>,
) -> u32 {
    let allowed = max_plays.unwrap_or(10000);
    let mut plays = 0;
    while plays < allowed {
        let winning = generate_numbers(rng, Some(max_pick), Some(your_numbers.len()));
        if lotto_prize(your_numbers, &winning, &[1000]) == 1000 {
            return plays;
        }
        plays += 1;
    }
    plays
}
