//! part = "generate_numbers_super"
//! mistake = "The super pick avoids the regular numbers."
//! hint = "The super pick comes from a drum of its own. Do the other numbers matter to it?"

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
