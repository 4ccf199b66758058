//! part = "print_summary"
//! mistake = "Your code prints fractions of 1 instead of percentages."
//! hint = "What should be printed for a player who wins half of the games?"

fn print_summary(wins_a: u32, wins_b: u32) {
    let total = wins_a + wins_b;
    let share_a = wins_a as f64 / total as f64;
    let share_b = wins_b as f64 / total as f64;
    println!();
    println!("Games simulated: {}", total);
    println!("Wins for A: {} ({:.1}%)", wins_a, share_a);
    println!("Wins for B: {} ({:.1}%)", wins_b, share_b);
}
