//! part = "main"
//! mistake = "A value is passed where the default would have served."
//! hint = "How many numbers does generate_numbers draw when it is not told?"

fn main() {
    let mut rng = given::new_rng();
    let mine = generate_numbers(&mut rng, Some(65), Some(5));
    let drawn = generate_numbers(&mut rng, Some(65), Some(5));
    let prize = lotto_prize(&mine, &drawn, &[100000, 500, 50]);
    println!("Prize: ${}", prize);
    let ticket = generate_numbers(&mut rng, Some(20), Some(6));
    let plays = simulate_lotto(&mut rng, &ticket, 20, Some(1000));
    println!("Plays: {}", plays);
}
