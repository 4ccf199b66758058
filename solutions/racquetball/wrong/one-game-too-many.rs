//! part = "sim_n_games"
//! mistake = "Your code plays one game too many."
//! hint = "What should the two counts of wins add up to?"

fn sim_n_games(rng: &mut Pcg64, n: u32, prob_a: f64, prob_b: f64) -> (u32, u32) {
    let mut wins = (0, 0);
    for _ in 0..=n {
        let (a, b) = sim_one_game(rng, prob_a, prob_b);
        if a > b {
            wins.0 += 1;
        } else {
            wins.1 += 1;
        }
    }
    wins
}
