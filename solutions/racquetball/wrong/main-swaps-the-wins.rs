//! part = "main"
//! mistake = "Your code passes the two counts of wins to `print_summary` in the wrong order."
//! hint = "Follow A's wins from `sim_n_games` to `print_summary`."

fn main() {
    println!("Racquetball: how often does the better player win?");
    let (a, b, games) = get_inputs();
    let mut rng = given::new_rng();
    let wins = sim_n_games(&mut rng, games, a, b);
    print_summary(wins.1, wins.0);
}
