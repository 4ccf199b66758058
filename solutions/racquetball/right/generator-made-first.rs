//! about = "Makes the generator before anything else, and returns io::Result."

fn main() -> std::io::Result<()> {
    let mut rng = given::new_rng();
    println!("Racquetball: how often does the better player win?");
    let (a, b, games) = get_inputs();
    let wins = sim_n_games(&mut rng, games, a, b);
    print_summary(wins.0, wins.1);
    Ok(())
}
