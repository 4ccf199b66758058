//! part = "generate_numbers"
//! mistake = "Your code always draws numbers that follow each other, such as 4, 5, 6."
//! hint = "Could your function ever draw 2, 9, 17, 25 and 31 together?"

pub fn generate_numbers(rng: &mut Pcg64, limit: Option<u32>, num: Option<usize>) -> Vec<u32> {
    use rand::RngExt;

    let limit = limit.unwrap_or(34);
    let num = num.unwrap_or(5);
    let start = rng.random_range(0..limit);
    let mut numbers = vec![0; num];
    for i in 0..num {
        numbers[i] = (start + i as u32) % limit + 1;
    }
    numbers
}
