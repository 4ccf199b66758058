//! part = "print_summary"
//! mistake = "Your code prints the percentages with two decimals instead of one."
//! hint = "What does the number after the dot mean in a format like `{:.3}`?"

fn print_summary(wins_a: u32, wins_b: u32) {
    let total = wins_a + wins_b;
    let share_a = wins_a as f64 / total as f64 * 100.0;
    let share_b = wins_b as f64 / total as f64 * 100.0;
    println!();
    println!("Games simulated: {}", total);
    println!("Wins for A: {} ({:.2}%)", wins_a, share_a);
    println!("Wins for B: {} ({:.2}%)", wins_b, share_b);
}
