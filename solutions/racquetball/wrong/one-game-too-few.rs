//! part = "sim_n_games"
//! mistake = "Your code plays one game too few."
//! hint = "How many times does your loop run when `n` is 1?"

fn sim_n_games(rng: &mut Pcg64, n: u32, prob_a: f64, prob_b: f64) -> (u32, u32) {
    let mut wins = (0, 0);
    for _ in 1..n {
        let (a, b) = sim_one_game(rng, prob_a, prob_b);
        if a > b {
            wins.0 += 1;
        } else {
            wins.1 += 1;
        }
    }
    wins
}
