//! part = "sim_one_game"
//! mistake = "Your code gives the same score each time it is called with the same generator."
//! hint = "A generator changes each time it is used. Do you use the caller's generator, or a copy?"

fn sim_one_game(rng: &mut Pcg64, prob_a: f64, prob_b: f64) -> (u32, u32) {
    use rand::RngExt;

    let mut dice = rng.clone();
    let mut a = 0;
    let mut b = 0;
    let mut server = 'A';
    while !game_over(a, b) {
        let roll: f64 = dice.random();
        if server == 'A' {
            if roll < prob_a {
                a += 1;
            } else {
                server = 'B';
            }
        } else if roll < prob_b {
            b += 1;
        } else {
            server = 'A';
        }
    }
    (a, b)
}
