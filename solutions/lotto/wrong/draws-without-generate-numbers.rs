//! part = "simulate_lotto"
//! mistake = "Your code does not get the winning numbers from `generate_numbers`."
//! hint = "Which of your functions already makes a draw?"

pub fn simulate_lotto(
    rng: &mut Pcg64,
    your_numbers: &[u32],
    max_pick: u32,
    max_plays: Option<u32>,
) -> u32 {
    use rand::seq::IteratorRandom;

    let allowed = max_plays.unwrap_or(10000);
    let mut plays = 0;
    while plays < allowed {
        plays += 1;
        let winning = (1..=max_pick).sample(rng, your_numbers.len());
        if lotto_prize(your_numbers, &winning, &[1000]) == 1000 {
            return plays;
        }
    }
    plays
}
