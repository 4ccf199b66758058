//! about = "Returns io::Result, and keeps the prizes in a vector."

fn main() -> std::io::Result<()> {
    let mut rng = given::new_rng();
    let mine = generate_numbers(&mut rng, Some(65), None);
    let drawn = generate_numbers(&mut rng, Some(65), None);
    let prizes = vec![100000, 500, 50];
    let prize = lotto_prize(&mine, &drawn, &prizes);
    println!("Prize: ${}", prize);
    let ticket = generate_numbers(&mut rng, Some(20), Some(6));
    let plays = simulate_lotto(&mut rng, &ticket, 20, Some(1000));
    println!("Plays: {}", plays);
    Ok(())
}
