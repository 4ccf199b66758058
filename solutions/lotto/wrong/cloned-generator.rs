//! part = "generate_numbers"
//! mistake = "Calls that share a generator all give the same draw."
//! hint = "A generator moves on each time it is used. Is it the caller's generator that you use?"

pub fn generate_numbers(rng: &mut Pcg64, limit: Option<u32>, num: Option<usize>) -> Vec<u32> {
    use rand::seq::IndexedRandom;

    let limit = limit.unwrap_or(34);
    let num = num.unwrap_or(5);
    let balls: Vec<u32> = (1..=limit).collect();
    balls.sample(&mut rng.clone(), num).copied().collect()
}
