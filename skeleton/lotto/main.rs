// The lottery program. Write it last, when the three functions in lotto.rs work.

#[allow(dead_code)]
mod extra;
#[allow(dead_code)]
mod given;
mod lotto;

#[allow(unused_imports)]
use lotto::{generate_numbers, lotto_prize, simulate_lotto};

/// Prints the prize of one ticket, and then how many plays another ticket lasted.
fn main() {
    // Get the generator from given::new_rng().
    todo!()
}
