//! part = "generate_numbers"
//! mistake = "Your code ignores `num`."
//! hint = "What should happen when the caller asks for six numbers?"

pub fn generate_numbers(rng: &mut Pcg64, limit: Option<u32>, num: Option<usize>) -> Vec<u32> {
    use rand::seq::IndexedRandom;

    let limit = limit.unwrap_or(34);
    let num = 5;
    let balls: Vec<u32> = (1..=limit).collect();
    balls.sample(rng, num).copied().collect()
}
