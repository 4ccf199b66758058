//! part = "generate_numbers"
//! mistake = "With no count given, the draw does not have five numbers."
//! hint = "What does the handout say that None means for num?"

pub fn generate_numbers(rng: &mut Pcg64, limit: Option<u32>, num: Option<usize>) -> Vec<u32> {
    use rand::seq::IndexedRandom;

    let limit = limit.unwrap_or(34);
    let num = num.unwrap_or(6);
    let balls: Vec<u32> = (1..=limit).collect();
    balls.sample(rng, num).copied().collect()
}
