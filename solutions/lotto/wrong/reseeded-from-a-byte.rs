//! part = "generate_numbers"
//! mistake = "Your code makes only a few hundred different draws."
//! hint = "A new generator can give only as many different draws as it has seeds. Do you need a new generator?"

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
