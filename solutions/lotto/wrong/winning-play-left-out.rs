//! part = "simulate_lotto"
//! mistake = "Your code does not count the play that wins the jackpot."
//! hint = "What should your function return when the first draw wins?"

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
