//! about = "Plays each round in a helper function, inside a bare loop."

pub fn simulate_lotto(
    rng: &mut Pcg64,
    your_numbers: &[u32],
    max_pick: u32,
    max_plays: Option<u32>,
) -> u32 {
    let mut plays = 0;
    loop {
        if plays == max_plays.unwrap_or(10000) {
            return plays;
        }
        plays += 1;
        if wins_jackpot(rng, your_numbers, max_pick) {
            return plays;
        }
    }
}

fn wins_jackpot(rng: &mut Pcg64, your_numbers: &[u32], max_pick: u32) -> bool {
    let winning = generate_numbers(rng, Some(max_pick), Some(your_numbers.len()));
    lotto_prize(your_numbers, &winning, &[1000]) == 1000
}
