//! part = "main"
//! mistake = "Your code never prints the first line."
//! hint = "What comes before the first question in the dialogue?"

fn main() {
    let (a, b, games) = get_inputs();
    let mut rng = given::new_rng();
    let wins = sim_n_games(&mut rng, games, a, b);
    print_summary(wins.0, wins.1);
}
