//! about = "Counts B's wins with an iterator, by looking for 15 points."

fn sim_n_games(rng: &mut Pcg64, n: u32, prob_a: f64, prob_b: f64) -> (u32, u32) {
    let wins_b = (0..n)
        .map(|_| sim_one_game(rng, prob_a, prob_b))
        .filter(|score| score.1 == 15)
        .count() as u32;
    (n - wins_b, wins_b)
}
