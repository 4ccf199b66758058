//! part = "generate_numbers"
//! mistake = "Your code draws numbers above 34 when `limit` is `None`."
//! hint = "Find the default limit in the handout, and check whether your range includes its end."

pub fn generate_numbers(rng: &mut Pcg64, limit: Option<u32>, num: Option<usize>) -> Vec<u32> {
    use rand::seq::IndexedRandom;

    let limit = limit.unwrap_or(36);
    let num = num.unwrap_or(5);
    let balls: Vec<u32> = (1..=limit).collect();
    balls.sample(rng, num).copied().collect()
}
