//! part = "generate_numbers"
//! mistake = "Your code can draw the number 0."
//! hint = "What is the smallest number on a lottery ball?"

pub fn generate_numbers(rng: &mut Pcg64, limit: Option<u32>, num: Option<usize>) -> Vec<u32> {
    use rand::seq::IndexedRandom;

    let limit = limit.unwrap_or(34);
    let num = num.unwrap_or(5);
    let balls: Vec<u32> = (0..=limit).collect();
    balls.sample(rng, num).copied().collect()
}
