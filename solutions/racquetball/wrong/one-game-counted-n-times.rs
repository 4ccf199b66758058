//! part = "sim_n_games"
//! mistake = "Your code plays only one game, and counts its result again and again."
//! hint = "How many times does the line that plays a game run?"

fn sim_n_games(rng: &mut Pcg64, n: u32, prob_a: f64, prob_b: f64) -> (u32, u32) {
    let (a, b) = sim_one_game(rng, prob_a, prob_b);
    let mut wins = (0, 0);
    for _ in 0..n {
        if a > b {
            wins.0 += 1;
        } else {
            wins.1 += 1;
        }
    }
    wins
}
