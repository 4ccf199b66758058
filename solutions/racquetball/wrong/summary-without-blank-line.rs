//! part = "print_summary"
//! mistake = "Your code does not print the blank line before the summary."
//! hint = "In the dialogue, what is between the last answer and the summary?"

fn print_summary(wins_a: u32, wins_b: u32) {
    let total = wins_a + wins_b;
    let share_a = wins_a as f64 / total as f64 * 100.0;
    let share_b = wins_b as f64 / total as f64 * 100.0;
    println!("Games simulated: {}", total);
    println!("Wins for A: {} ({:.1}%)", wins_a, share_a);
    println!("Wins for B: {} ({:.1}%)", wins_b, share_b);
}
