//! part = "main"
//! mistake = "Your code does not make the first two draws from 1 to 65."
//! hint = "There are two defaults. Which one is right for these draws, and which one is not?"

fn main() {
    let mut rng = given::new_rng();
    let mine = generate_numbers(&mut rng, None, None);
    let drawn = generate_numbers(&mut rng, None, None);
    let prize = lotto_prize(&mine, &drawn, &[100000, 500, 50]);
    println!("Prize: ${}", prize);
    let ticket = generate_numbers(&mut rng, Some(20), Some(6));
    let plays = simulate_lotto(&mut rng, &ticket, 20, Some(1000));
    println!("Plays: {}", plays);
}
