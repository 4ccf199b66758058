//! part = "generate_numbers_super"
//! mistake = "Your code never draws a super pick that is one of the regular numbers."
//! hint = "The super pick is a separate draw. Should it depend on the other numbers?"

pub fn generate_numbers_super(
    rng: &mut Pcg64,
    limit: Option<u32>,
    num: Option<usize>,
    super_limit: u32,
) -> Vec<u32> {
    use rand::seq::IteratorRandom;

    let mut numbers = crate::lotto::generate_numbers(rng, limit, num);
    let unused = (1..=super_limit).filter(|pick| !numbers.contains(pick));
    let pick = unused.choose(rng).unwrap_or(super_limit);
    numbers.push(pick);
    numbers
}
