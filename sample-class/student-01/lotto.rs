use rand_pcg::Pcg64;

pub fn generate_numbers(rng: &mut Pcg64, limit: Option<u32>, num: Option<usize>) -> Vec<u32> {
    use rand::RngExt;

    let limit = limit.unwrap_or(34);
    let num = num.unwrap_or(5);
    let mut numbers = vec![0; num];
    for i in 0..num {
        let mut ball = rng.random_range(1..=limit);
        while numbers.contains(&ball) {
            ball = rng.random_range(1..=limit);
        }
        numbers[i] = ball;
    }
    numbers
}

pub fn lotto_prize(attempt: &[u32], winning: &[u32], prizes: &[u64]) -> u64 {
    let mut matches = 0;
    for i in 0..attempt.len() {
        if winning.contains(&attempt[i]) {
            matches += 1;
        }
    }
    let missed = attempt.len() - matches;
    if missed < prizes.len() {
        return prizes[missed];
    }
    0
}

pub fn simulate_lotto(
    rng: &mut Pcg64,
    your_numbers: &[u32],
    max_pick: u32,
    max_plays: Option<u32>,
) -> u32 {
    let max_plays = max_plays.unwrap_or(10_000);
    let mut plays = 0;
    let mut jackpot = false;
    while !jackpot && plays < max_plays {
        let winning = generate_numbers(rng, Some(max_pick), Some(your_numbers.len()));
        // With a single prize on the list, nothing but the jackpot pays.
        jackpot = lotto_prize(your_numbers, &winning, &[1]) == 1;
        plays += 1;
    }
    plays
}
