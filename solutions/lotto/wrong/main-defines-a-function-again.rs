//! part = "main"
//! mistake = "Your code defines a function of lotto.rs again in main.rs."
//! hint = "How can main.rs use a function from another file?"

fn main() {
    fn lotto_prize(attempt: &[u32], winning: &[u32], prizes: &[u64]) -> u64 {
        let mut matches = 0;
        for i in 0..attempt.len() {
            if winning.contains(&attempt[i]) {
                matches += 1;
            }
        }
        let missed = attempt.len() - matches;
        if missed < prizes.len() {
            return prizes[missed];
        }
        0
    }

    let mut rng = given::new_rng();
    let mine = generate_numbers(&mut rng, Some(65), None);
    let drawn = generate_numbers(&mut rng, Some(65), None);
    let prize = lotto_prize(&mine, &drawn, &[100000, 500, 50]);
    println!("Prize: ${}", prize);
    let ticket = generate_numbers(&mut rng, Some(20), Some(6));
    let plays = simulate_lotto(&mut rng, &ticket, 20, Some(1000));
    println!("Plays: {}", plays);
}
