//! part = "generate_numbers"
//! mistake = "Your code draws the same numbers each time it is called with the same generator."
//! hint = "A generator changes each time it is used. Do you use the caller's generator, or a copy?"

pub fn generate_numbers(rng: &mut Pcg64, limit: Option<u32>, num: Option<usize>) -> Vec<u32> {
    use rand::seq::IndexedRandom;

    let limit = limit.unwrap_or(34);
    let num = num.unwrap_or(5);
    let balls: Vec<u32> = (1..=limit).collect();
    balls.sample(&mut rng.clone(), num).copied().collect()
}
