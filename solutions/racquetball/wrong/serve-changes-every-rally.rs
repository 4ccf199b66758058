//! part = "sim_one_game"
//! mistake = "Your code changes the server even when the server wins the rally."
//! hint = "When does the same player serve again?"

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
            }
            server = 'B';
        } else {
            if roll < prob_b {
                b += 1;
            }
            server = 'A';
        }
    }
    (a, b)
}
