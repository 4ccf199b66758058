use rand_pcg::Pcg64;

pub fn simulate_lotto(
    rng: &mut Pcg64,
    your_numbers: &[u32],
    max_pick: u32,
    max_plays: Option<u32>,
) -> u32 {
    let mut rounds = 0;
    loop {
        if rounds == max_plays.unwrap_or(10000) {
            return rounds;
        }
        rounds += 1;
        if is_lucky(rng, your_numbers, max_pick) {
            return rounds;
        }
    }
}

fn is_lucky(rng: &mut Pcg64, your_numbers: &[u32], max_pick: u32) -> bool {
    let winning = generate_numbers(rng, Some(max_pick), Some(your_numbers.len()));
    lotto_prize(your_numbers, &winning, &[1000]) == 1000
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

pub fn generate_numbers(rng: &mut Pcg64, limit: Option<u32>, num: Option<usize>) -> Vec<u32> {
    use rand::RngExt;

    let biggest = match limit {
        Some(v) => v,
        None => 34,
    };
    let amount = match num {
        Some(v) => v,
        None => 5,
    };
    let mut pool: Vec<u32> = (1..=biggest).collect();
    let mut result = vec![0; amount];
    for i in 0..amount {
        let remaining = pool.len() - i;
        let pos = rng.random_range(0..remaining);
        result[i] = pool[pos];
        pool[pos] = pool[remaining - 1];
    }
    result
}
