//! part = "main"
//! mistake = "Your code passes `Some(5)`. Pass `None` instead: 5 is the default."
//! hint = "How many numbers does `generate_numbers` draw when `num` is `None`?"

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
