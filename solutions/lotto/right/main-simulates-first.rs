//! about = "Runs the simulation before the single ticket, and prints both lines at the end."

fn main() {
    let mut rng = given::new_rng();
    let ticket = generate_numbers(&mut rng, Some(20), Some(6));
    let plays = simulate_lotto(&mut rng, &ticket, 20, Some(1000));
    let mine = generate_numbers(&mut rng, Some(65), None);
    let drawn = generate_numbers(&mut rng, Some(65), None);
    let prize = lotto_prize(&mine, &drawn, &[100000, 500, 50]);
    println!("Prize: ${}", prize);
    println!("Plays: {}", plays);
}
