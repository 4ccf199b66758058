//! part = "main"
//! mistake = "Your code compares the ticket with itself, so it always wins the jackpot."
//! hint = "How many draws do you need for a ticket and the winning numbers?"

fn main() {
    let mut rng = given::new_rng();
    let mine = generate_numbers(&mut rng, Some(65), None);
    let drawn = mine.clone();
    let prize = lotto_prize(&mine, &drawn, &[100000, 500, 50]);
    println!("Prize: ${}", prize);
    let ticket = generate_numbers(&mut rng, Some(20), Some(6));
    let plays = simulate_lotto(&mut rng, &ticket, 20, Some(1000));
    println!("Plays: {}", plays);
}
