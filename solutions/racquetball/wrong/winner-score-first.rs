//! part = "sim_one_game"
//! mistake = "Your code always returns the winner's score first, even when B wins."
//! hint = "How will the caller know who won?"

fn sim_one_game(rng: &mut Pcg64, prob_a: f64, prob_b: f64) -> (u32, u32) {
    use rand::RngExt;

    let mut a = 0;
    let mut b = 0;
    let mut server = 'A';
    while !game_over(a, b) {
        let roll: f64 = rng.random();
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
    if a > b { (a, b) } else { (b, a) }
}
