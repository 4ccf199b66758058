//! part = "generate_numbers"
//! mistake = "Your code draws the same numbers with every generator."
//! hint = "Where does your function use `rng`?"

pub fn generate_numbers(rng: &mut Pcg64, limit: Option<u32>, num: Option<usize>) -> Vec<u32> {
    let num = num.unwrap_or(5) as u32;
    (1..=num).collect()
}
