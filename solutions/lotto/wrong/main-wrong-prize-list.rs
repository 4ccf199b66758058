//! part = "main"
//! mistake = "Your code does not use the prizes 100000, 500 and 50."
//! hint = "Count the zeros in each prize."

fn main() {
    let mut rng = given::new_rng();
    let mine = generate_numbers(&mut rng, Some(65), None);
    let drawn = generate_numbers(&mut rng, Some(65), None);
    let prize = lotto_prize(&mine, &drawn, &[10000, 500, 50]);
    println!("Prize: ${}", prize);
    let ticket = generate_numbers(&mut rng, Some(20), Some(6));
    let plays = simulate_lotto(&mut rng, &ticket, 20, Some(1000));
    println!("Plays: {}", plays);
}
