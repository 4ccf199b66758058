//! part = "generate_numbers"
//! mistake = "The draw is the same whatever generator is passed in."
//! hint = "Where does chance come into your function?"

pub fn generate_numbers(rng: &mut Pcg64, limit: Option<u32>, num: Option<usize>) -> Vec<u32> {
    let num = num.unwrap_or(5) as u32;
    (1..=num).collect()
}
