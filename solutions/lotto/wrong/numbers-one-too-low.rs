//! part = "generate_numbers"
//! mistake = "Your code draws numbers from 0 to `limit - 1`."
//! hint = "The indexes of a list start at 0. Where do lottery numbers start?"

pub fn generate_numbers(rng: &mut Pcg64, limit: Option<u32>, num: Option<usize>) -> Vec<u32> {
    use rand::seq::IndexedRandom;

    let limit = limit.unwrap_or(34);
    let num = num.unwrap_or(5);
    let balls: Vec<u32> = (0..limit).collect();
    balls.sample(rng, num).copied().collect()
}
