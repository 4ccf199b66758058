//! part = "simulate_lotto"
//! mistake = "Your code finds a jackpot only when the numbers are drawn in the same order as on the ticket."
//! hint = "Which of your functions already compares two lists in any order?"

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
        if winning == your_numbers {
            return plays;
        }
    }
    plays
}
