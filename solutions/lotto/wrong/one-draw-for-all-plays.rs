//! part = "simulate_lotto"
//! mistake = "Your code uses the same winning numbers in every play."
//! hint = "How many times does the line that draws the numbers run?"

pub fn simulate_lotto(
    rng: &mut Pcg64,
    your_numbers: &[u32],
    max_pick: u32,
    max_plays: Option<u32>,
) -> u32 {
    let allowed = max_plays.unwrap_or(10000);
    let mut plays = 0;
    let winning = generate_numbers(rng, Some(max_pick), Some(your_numbers.len()));
    while plays < allowed {
        plays += 1;
        if lotto_prize(your_numbers, &winning, &[1000]) == 1000 {
            return plays;
        }
    }
    plays
}
