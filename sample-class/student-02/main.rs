mod given;
mod lotto;

use lotto::{generate_numbers, lotto_prize, simulate_lotto};

fn main() {
    let mut rng = given::new_rng();

    let attempt = generate_numbers(&mut rng, Some(65), None);
    let winning = generate_numbers(&mut rng, Some(65), None);
    let prize = lotto_prize(&attempt, &winning, &[100_000, 500, 50]);
    println!("Prize: ${prize}");

    let ticket = generate_numbers(&mut rng, Some(20), Some(6));
    let plays = simulate_lotto(&mut rng, &ticket, 20, Some(1000));
    println!("Plays: {plays}");
}
