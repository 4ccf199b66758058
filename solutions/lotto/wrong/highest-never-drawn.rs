//! part = "generate_numbers"
//! mistake = "The highest number is never drawn."
//! hint = "Which values can a range written with two dots reach?"

pub fn generate_numbers(rng: &mut Pcg64, limit: Option<u32>, num: Option<usize>) -> Vec<u32> {
    use rand::seq::IndexedRandom;

    let limit = limit.unwrap_or(34);
    let num = num.unwrap_or(5);
    let balls: Vec<u32> = (1..limit).collect();
    balls.sample(rng, num).copied().collect()
}
