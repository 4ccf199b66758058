//! part = "sim_one_game"
//! mistake = "Your code gives a point to a player who did not serve."
//! hint = "What happens to the score when the server loses a rally?"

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
                b += 1;
                server = 'B';
            }
        } else if roll < prob_b {
            b += 1;
        } else {
            a += 1;
            server = 'A';
        }
    }
    (a, b)
}
