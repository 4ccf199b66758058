use rand_pcg::Pcg64;

pub fn generate_numbers(rng: &mut Pcg64, limit: Option<u32>, num: Option<usize>) -> Vec<u32> {
    use rand::RngExt;

    let limit = limit.unwrap_or(34);
    let num = num.unwrap_or(5);
    let mut numbers = vec![0; num];
    let mut taken = 0;
    for ball in 1..=limit {
        let wanted = (num - taken) as u32;
        let left = limit - ball + 1;
        if rng.random_range(0..left) < wanted {
            numbers[taken] = ball;
            taken += 1;
        }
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
    println!("missed {missed}");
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
    let allowed = max_plays.unwrap_or(10000);
    let mut plays = 0;
    while plays < allowed {
        let winning = generate_numbers(rng, Some(max_pick), Some(your_numbers.len()));
        if lotto_prize(your_numbers, &winning, &[1000]) == 1000 {
            return plays;
        }
        plays += 1;
    }
    plays
}
