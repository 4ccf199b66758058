//! part = "generate_numbers_super"
//! mistake = "Your code does not put the super pick last in the list."
//! hint = "Where in the list will `lotto_prize_super` look for it?"

pub fn generate_numbers_super(
    rng: &mut Pcg64,
    limit: Option<u32>,
    num: Option<usize>,
    super_limit: u32,
) -> Vec<u32> {
    use rand::RngExt;

    let mut numbers = crate::lotto::generate_numbers(rng, limit, num);
    let pick = rng.random_range(1..=super_limit);
    numbers.insert(0, pick);
    numbers
}
