//! part = "generate_numbers"
//! mistake = "Your code draws numbers that are next to each other, such as 7 and 8, too often."
//! hint = "After a repeat, does every number that is left have the same chance?"

pub fn generate_numbers(rng: &mut Pcg64, limit: Option<u32>, num: Option<usize>) -> Vec<u32> {
    use rand::RngExt;

    let limit = limit.unwrap_or(34);
    let num = num.unwrap_or(5);
    let mut numbers = vec![0; num];
    for i in 0..num {
        let mut ball = rng.random_range(1..=limit);
        while numbers.contains(&ball) {
            ball = ball % limit + 1;
        }
        numbers[i] = ball;
    }
    numbers
}
