//! part = "simulate_lotto"
//! mistake = "Your code ignores `max_pick`, and always draws from 1 to 34."
//! hint = "What does `None` mean for the `limit` of `generate_numbers`?"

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
        let winning = generate_numbers(rng, None, Some(your_numbers.len()));
        if lotto_prize(your_numbers, &winning, &[1000]) == 1000 {
            return plays;
        }
    }
    plays
}
