//! part = "simulate_lotto"
//! mistake = "Your code ignores `max_plays`."
//! hint = "When should your code use the default, and when the value inside `Some`?"

pub fn simulate_lotto(
    rng: &mut Pcg64,
    your_numbers: &[u32],
    max_pick: u32,
    max_plays: Option<u32>,
) -> u32 {
    let allowed = 10000;
    let mut plays = 0;
    while plays < allowed {
        plays += 1;
        let winning = generate_numbers(rng, Some(max_pick), Some(your_numbers.len()));
        if lotto_prize(your_numbers, &winning, &[1000]) == 1000 {
            return plays;
        }
    }
    plays
}
