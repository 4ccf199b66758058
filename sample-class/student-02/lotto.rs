use rand_pcg::Pcg64;

pub fn generate_numbers(rng: &mut Pcg64, limit: Option<u32>, num: Option<usize>) -> Vec<u32> {
    use rand::RngExt;

    let top = match limit {
        Some(value) => value,
        None => 34,
    };
    let count = match num {
        Some(value) => value,
        None => 5,
    };
    let mut bag: Vec<u32> = (1..=top).collect();
    let mut numbers = vec![0; count];
    for i in 0..count {
        let left = bag.len() - i;
        let place = rng.random_range(0..left);
        numbers[i] = bag[place];
        bag[place] = bag[left - 1];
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
