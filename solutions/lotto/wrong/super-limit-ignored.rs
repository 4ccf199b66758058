//! part = "generate_numbers_super"
//! mistake = "Your code draws the super pick from the same range as the regular numbers."
//! hint = "Which parameter says how high the super pick can be?"

pub fn generate_numbers_super(
    rng: &mut Pcg64,
    limit: Option<u32>,
    num: Option<usize>,
    super_limit: u32,
) -> Vec<u32> {
    use rand::RngExt;

    let mut numbers = crate::lotto::generate_numbers(rng, limit, num);
    let pick = rng.random_range(1..=limit.unwrap_or(34));
    numbers.push(pick);
    numbers
}
