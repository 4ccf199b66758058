//! part = "generate_numbers"
//! mistake = "Your code can draw the same number twice in one draw."
//! hint = "What should happen when the new number is one that you already have?"

pub fn generate_numbers(rng: &mut Pcg64, limit: Option<u32>, num: Option<usize>) -> Vec<u32> {
    use rand::RngExt;

    let limit = limit.unwrap_or(34);
    let num = num.unwrap_or(5);
    let mut numbers = vec![0; num];
    for i in 0..num {
        numbers[i] = rng.random_range(1..=limit);
    }
    numbers
}
