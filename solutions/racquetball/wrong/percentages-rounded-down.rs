//! part = "print_summary"
//! mistake = "Your code drops the decimals of the percentages, so they always end in .0."
//! hint = "What happens to the remainder when one integer is divided by another?"

fn print_summary(wins_a: u32, wins_b: u32) {
    let total = wins_a + wins_b;
    let share_a = (wins_a * 100 / total) as f64;
    let share_b = (wins_b * 100 / total) as f64;
    println!();
    println!("Games simulated: {}", total);
    println!("Wins for A: {} ({:.1}%)", wins_a, share_a);
    println!("Wins for B: {} ({:.1}%)", wins_b, share_b);
}
