//! part = "generate_numbers"
//! mistake = "Your code ignores `limit`."
//! hint = "When should your code use the default, and when the value inside `Some`?"

pub fn generate_numbers(rng: &mut Pcg64, limit: Option<u32>, num: Option<usize>) -> Vec<u32> {
    use rand::seq::IndexedRandom;

    let limit = 34;
    let num = num.unwrap_or(5);
    let balls: Vec<u32> = (1..=limit).collect();
    balls.sample(rng, num).copied().collect()
}
