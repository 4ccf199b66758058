//! part = "simulate_lotto"
//! mistake = "Your code always draws 5 numbers, even when the ticket has more or fewer."
//! hint = "How many numbers must a draw have, so that you can compare it with `your_numbers`?"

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
        let winning = generate_numbers(rng, Some(max_pick), None);
        if lotto_prize(your_numbers, &winning, &[1000]) == 1000 {
            return plays;
        }
    }
    plays
}
