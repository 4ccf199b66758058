//! part = "main"
//! mistake = "Your code passes the two chances to `sim_n_games` in the wrong order."
//! hint = "Follow the first value from `get_inputs` to `sim_n_games`."

fn main() {
    println!("Racquetball: how often does the better player win?");
    let (a, b, games) = get_inputs();
    let mut rng = given::new_rng();
    let wins = sim_n_games(&mut rng, games, b, a);
    print_summary(wins.0, wins.1);
}
