//! part = "simulate_lotto"
//! mistake = "You used `break`, which this exercise does not allow."
//! hint = "How can the loop's condition tell that the jackpot has been won?"

pub fn simulate_lotto(
    rng: &mut Pcg64,
    your_numbers: &[u32],
    max_pick: u32,
    max_plays: Option<u32>,
) -> u32 {
    let allowed = max_plays.unwrap_or(10000);
    let mut plays = 0;
    while plays < allowed {
        plays += 1;
        let winning = generate_numbers(rng, Some(max_pick), Some(your_numbers.len()));
        if lotto_prize(your_numbers, &winning, &[1000]) == 1000 {
            break;
        }
    }
    plays
}
