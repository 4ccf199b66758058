//! part = "simulate_lotto"
//! mistake = "Your code does not let `lotto_prize` decide what is a jackpot."
//! hint = "Which of your functions already compares a ticket with a draw? How could you use it here?"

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
