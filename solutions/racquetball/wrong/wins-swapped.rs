//! part = "sim_n_games"
//! mistake = "Your code counts A's wins for B, and B's wins for A."
//! hint = "Whose score comes first in the tuple, and whose wins come first?"

fn sim_n_games(rng: &mut Pcg64, n: u32, prob_a: f64, prob_b: f64) -> (u32, u32) {
    let mut wins = (0, 0);
    for _ in 0..n {
        let (a, b) = sim_one_game(rng, prob_a, prob_b);
        if a < b {
            wins.0 += 1;
        } else {
            wins.1 += 1;
        }
    }
    wins
}
