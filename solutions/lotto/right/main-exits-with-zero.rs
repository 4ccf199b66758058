//! about = "Calls the functions by their full paths, and ends with process::exit(0)."

fn main() {
    let mut rng = given::new_rng();
    let mine = crate::lotto::generate_numbers(&mut rng, Some(65), None);
    let drawn = crate::lotto::generate_numbers(&mut rng, Some(65), None);
    let prize = crate::lotto::lotto_prize(&mine, &drawn, &[100000, 500, 50]);
    println!("Prize: ${}", prize);
    let ticket = crate::lotto::generate_numbers(&mut rng, Some(20), Some(6));
    let plays = crate::lotto::simulate_lotto(&mut rng, &ticket, 20, Some(1000));
    println!("Plays: {}", plays);
    std::process::exit(0);
}
