//! about = "Passes the regular numbers through a HashSet, so their order differs from run to run."

pub fn generate_numbers_super(
    rng: &mut Pcg64,
    limit: Option<u32>,
    num: Option<usize>,
    super_limit: u32,
) -> Vec<u32> {
    use std::collections::HashSet;

    use rand::RngExt;

    let regular: HashSet<u32> = crate::lotto::generate_numbers(rng, limit, num)
        .into_iter()
        .collect();
    let mut numbers: Vec<u32> = regular.into_iter().collect();
    let pick = rng.random_range(1..=super_limit);
    numbers.push(pick);
    numbers
}
