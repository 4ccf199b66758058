//! part = "main"
//! mistake = "Your code ignores the number of games that the user asks for."
//! hint = "What happens to the third value that `get_inputs` returns?"

fn main() {
    println!("Racquetball: how often does the better player win?");
    let (a, b, _) = get_inputs();
    let mut rng = given::new_rng();
    let wins = sim_n_games(&mut rng, 5000, a, b);
    print_summary(wins.0, wins.1);
}
