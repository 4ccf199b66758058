//! part = "sim_n_games"
//! mistake = "Your code returns the players' points instead of their wins."
//! hint = "How much should one game add to the two counts?"

fn sim_n_games(rng: &mut Pcg64, n: u32, prob_a: f64, prob_b: f64) -> (u32, u32) {
    let mut wins = (0, 0);
    for _ in 0..n {
        let (a, b) = sim_one_game(rng, prob_a, prob_b);
        wins.0 += a;
        wins.1 += b;
    }
    wins
}
