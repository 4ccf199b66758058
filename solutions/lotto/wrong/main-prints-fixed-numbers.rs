//! part = "main"
//! mistake = "Your code prints the same numbers, whatever the functions return."
//! hint = "If the ticket won, how would your program know?"

fn main() {
    let mut rng = given::new_rng();
    let mine = generate_numbers(&mut rng, Some(65), None);
    let drawn = generate_numbers(&mut rng, Some(65), None);
    let prize = lotto_prize(&mine, &drawn, &[100000, 500, 50]);
    let ticket = generate_numbers(&mut rng, Some(20), Some(6));
    let plays = simulate_lotto(&mut rng, &ticket, 20, Some(1000));
    println!("Prize: $0");
    println!("Plays: 1000");
}
