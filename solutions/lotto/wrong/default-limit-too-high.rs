//! part = "generate_numbers"
//! mistake = "With no limit given, numbers above 34 are drawn."
//! hint = "Look up the default limit, and check whether your range includes its end."

pub fn generate_numbers(rng: &mut Pcg64, limit: Option<u32>, num: Option<usize>) -> Vec<u32> {
    use rand::seq::IndexedRandom;

    let limit = limit.unwrap_or(36);
    let num = num.unwrap_or(5);
    let balls: Vec<u32> = (1..=limit).collect();
    balls.sample(rng, num).copied().collect()
}
