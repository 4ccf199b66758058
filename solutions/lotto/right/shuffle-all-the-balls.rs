//! about = "Shuffles every number and keeps the first few."

pub fn generate_numbers(rng: &mut Pcg64, limit: Option<u32>, num: Option<usize>) -> Vec<u32> {
    use rand::seq::SliceRandom;

    let limit = limit.unwrap_or(34);
    let num = num.unwrap_or(5);
    let mut balls: Vec<u32> = (1..=limit).collect();
    balls.shuffle(rng);
    balls[..num].to_vec()
}
