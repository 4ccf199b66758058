//! about = "Plays each player's turn at serving in an inner loop."

fn sim_one_game(rng: &mut Pcg64, prob_a: f64, prob_b: f64) -> (u32, u32) {
    use rand::RngExt;

    let (mut a, mut b) = (0, 0);
    while !game_over(a, b) {
        while !game_over(a, b) && rng.random_bool(prob_a) {
            a += 1;
        }
        while !game_over(a, b) && rng.random_bool(prob_b) {
            b += 1;
        }
    }
    (a, b)
}
