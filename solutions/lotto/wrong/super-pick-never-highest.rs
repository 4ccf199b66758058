//! part = "generate_numbers_super"
//! mistake = "Your code never draws `super_limit` as the super pick."
//! hint = "Does your range include `super_limit` itself?"

pub fn generate_numbers_super(
    rng: &mut Pcg64,
    limit: Option<u32>,
    num: Option<usize>,
    super_limit: u32,
) -> Vec<u32> {
    use rand::RngExt;

    let mut numbers = crate::lotto::generate_numbers(rng, limit, num);
    let pick = rng.random_range(1..super_limit);
    numbers.push(pick);
    numbers
}
