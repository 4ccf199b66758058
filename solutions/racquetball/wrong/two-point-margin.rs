//! part = "sim_one_game"
//! mistake = "Your code lets a close game continue past 15 points."
//! hint = "Is 15-14 a final score under these rules?"

fn sim_one_game(rng: &mut Pcg64, prob_a: f64, prob_b: f64) -> (u32, u32) {
    use rand::RngExt;

    let mut a: u32 = 0;
    let mut b: u32 = 0;
    let mut server = 'A';
    while !game_over(a, b) || a.abs_diff(b) < 2 {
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
