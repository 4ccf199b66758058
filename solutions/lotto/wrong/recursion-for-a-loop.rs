//! part = "simulate_lotto"
//! mistake = "Your code counts the plays correctly, but it does not use a loop."
//! hint = "Which kind of loop repeats while a condition is true?"

pub fn simulate_lotto(
    rng: &mut Pcg64,
    your_numbers: &[u32],
    max_pick: u32,
    max_plays: Option<u32>,
) -> u32 {
    let allowed = max_plays.unwrap_or(10000);
    if allowed == 0 {
        return 0;
    }
    let winning = generate_numbers(rng, Some(max_pick), Some(your_numbers.len()));
    if lotto_prize(your_numbers, &winning, &[1000]) == 1000 {
        return 1;
    }
    1 + simulate_lotto(rng, your_numbers, max_pick, Some(allowed - 1))
}
