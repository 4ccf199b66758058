// The lottery program. Write it last, when the three functions in lotto.rs work.

// The extra credit is optional, and `main` does not call it.
#[allow(dead_code, unused_imports)]
mod extra;
mod given;
mod lotto;

use lotto::{generate_numbers, lotto_prize, simulate_lotto};

/// Prints the prize of one ticket, and then how many plays another ticket lasted.
fn main() {
    // Get the generator from given::new_rng().
    todo!()
}
