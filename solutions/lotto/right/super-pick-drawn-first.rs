//! about = "Draws the super pick before the regular numbers, and still puts it last."

pub fn generate_numbers_super(
    rng: &mut Pcg64,
    limit: Option<u32>,
    num: Option<usize>,
    super_limit: u32,
) -> Vec<u32> {
    use rand::RngExt;

    let pick = rng.random_range(1..=super_limit);
    [crate::lotto::generate_numbers(rng, limit, num), vec![pick]].concat()
}
