//! part = "sim_one_game"
//! mistake = "Your code lets B serve first."
//! hint = "Who should win when neither player ever loses a serve?"

fn sim_one_game(rng: &mut Pcg64, prob_a: f64, prob_b: f64) -> (u32, u32) {
    use rand::RngExt;

    let mut a = 0;
    let mut b = 0;
    let mut server = 'B';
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
    (a, b)
}
