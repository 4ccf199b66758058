//! about = "Decides for each number in turn whether to take it, so the draw comes out sorted."

pub fn generate_numbers(rng: &mut Pcg64, limit: Option<u32>, num: Option<usize>) -> Vec<u32> {
    use rand::RngExt;

    let limit = limit.unwrap_or(34);
    let num = num.unwrap_or(5);
    let mut numbers = vec![0; num];
    let mut taken = 0;
    for ball in 1..=limit {
        let wanted = (num - taken) as u32;
        let left = limit - ball + 1;
        if rng.random_range(0..left) < wanted {
            numbers[taken] = ball;
            taken += 1;
        }
    }
    numbers
}
