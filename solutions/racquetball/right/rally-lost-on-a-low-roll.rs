//! about = "Lets a high roll win the rally, so the same seed plays another game."

fn sim_one_game(rng: &mut Pcg64, prob_a: f64, prob_b: f64) -> (u32, u32) {
    use rand::RngExt;

    let mut a = 0;
    let mut b = 0;
    let mut server = 'A';
    while !game_over(a, b) {
        let roll: f64 = rng.random();
        if server == 'A' {
            if roll >= 1.0 - prob_a {
                a += 1;
            } else {
                server = 'B';
            }
        } else if roll >= 1.0 - prob_b {
            b += 1;
        } else {
            server = 'A';
        }
    }
    (a, b)
}
