//! about = "Writes to a locked standard output in a loop, and divides before it multiplies."

fn print_summary(wins_a: u32, wins_b: u32) {
    use std::io::Write;

    let mut out = std::io::stdout().lock();
    let total = wins_a + wins_b;
    writeln!(out, "\nGames simulated: {total}").unwrap();
    for (player, wins) in [('A', wins_a), ('B', wins_b)] {
        let share = wins as f64 / total as f64;
        writeln!(out, "Wins for {player}: {wins} ({:.1}%)", share * 100.0).unwrap();
    }
}
