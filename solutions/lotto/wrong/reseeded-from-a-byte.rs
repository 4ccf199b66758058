//! part = "generate_numbers"
//! mistake = "Only a few hundred different draws ever come up."
//! hint = "A generator made from a seed has only as many futures as there are seeds. Do you need a new one?"

pub fn generate_numbers(rng: &mut Pcg64, limit: Option<u32>, num: Option<usize>) -> Vec<u32> {
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    let limit = limit.unwrap_or(34);
    let num = num.unwrap_or(5);
    let balls: Vec<u32> = (1..=limit).collect();
    let seed: u8 = rng.random();
    let mut own_rng = Pcg64::seed_from_u64(seed as u64);
    balls.sample(&mut own_rng, num).copied().collect()
}
