//! about = "Draws a result for both players in every rally, and uses only that of the server."

fn sim_one_game(rng: &mut Pcg64, prob_a: f64, prob_b: f64) -> (u32, u32) {
    use rand::RngExt;

    let mut scores = [0, 0];
    let mut server = 0;
    loop {
        let wins = [rng.random_bool(prob_a), rng.random_bool(prob_b)];
        if wins[server] {
            scores[server] += 1;
        } else {
            server = 1 - server;
        }
        if game_over(scores[0], scores[1]) {
            return (scores[0], scores[1]);
        }
    }
}
