//! part = "sim_n_games"
//! mistake = "Your code decides the winners without calling `sim_one_game`."
//! hint = "Is the chance of winning a game the same as the chance of winning a serve? How would you find out?"

fn sim_n_games(rng: &mut Pcg64, n: u32, prob_a: f64, prob_b: f64) -> (u32, u32) {
    use rand::RngExt;

    let mut wins = (0, 0);
    for _ in 0..n {
        if rng.random_bool(prob_a / (prob_a + prob_b)) {
            wins.0 += 1;
        } else {
            wins.1 += 1;
        }
    }
    wins
}
