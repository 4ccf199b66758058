//! part = "generate_numbers"
//! mistake = "Your code draws correctly, but it uses a method that the course has not taught."
//! hint = "Can you make the list at its full length first, and fill it in afterwards?"

pub fn generate_numbers(rng: &mut Pcg64, limit: Option<u32>, num: Option<usize>) -> Vec<u32> {
    use rand::RngExt;

    let limit = limit.unwrap_or(34);
    let num = num.unwrap_or(5);
    let mut numbers = Vec::new();
    while numbers.len() < num {
        let ball = rng.random_range(1..=limit);
        if !numbers.contains(&ball) {
            numbers.push(ball);
        }
    }
    numbers
}
