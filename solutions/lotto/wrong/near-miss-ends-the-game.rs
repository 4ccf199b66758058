//! part = "simulate_lotto"
//! mistake = "Your code stops at a prize that is smaller than the jackpot."
//! hint = "Which result of `lotto_prize` means that every number was right?"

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
        let prizes = if your_numbers.len() > 1 {
            vec![1000, 10]
        } else {
            vec![1000]
        };
        if lotto_prize(your_numbers, &winning, &prizes) > 0 {
            return plays;
        }
    }
    plays
}
