//! part = "main"
//! mistake = "Your code prints the first line after the questions."
//! hint = "In which order do the lines of the dialogue appear?"

fn main() {
    let (a, b, games) = get_inputs();
    println!("Racquetball: how often does the better player win?");
    let mut rng = given::new_rng();
    let wins = sim_n_games(&mut rng, games, a, b);
    print_summary(wins.0, wins.1);
}
