//! part = "simulate_lotto"
//! mistake = "The jackpot is decided without asking lotto_prize."
//! hint = "You have already repaired a function that compares a ticket with a draw. What could it tell you here?"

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
        let mut matches = 0;
        for number in your_numbers {
            if winning.contains(number) {
                matches += 1;
            }
        }
        if matches == your_numbers.len() {
            return plays;
        }
    }
    plays
}
