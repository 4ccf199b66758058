//! part = "simulate_lotto"
//! mistake = "The count is right, but the plays are not repeated with a loop."
//! hint = "Which kind of loop goes on for as long as a condition holds?"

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
