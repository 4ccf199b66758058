//! part = "generate_numbers"
//! mistake = "Your code does not draw 5 numbers when `num` is `None`."
//! hint = "What does the handout say that `None` means for `num`?"

pub fn generate_numbers(rng: &mut Pcg64, limit: Option<u32>, num: Option<usize>) -> Vec<u32> {
    use rand::seq::IndexedRandom;

    let limit = limit.unwrap_or(34);
    let num = num.unwrap_or(6);
    let balls: Vec<u32> = (1..=limit).collect();
    balls.sample(rng, num).copied().collect()
}
