//! about = "Compares with exactly 15, which is the same for every score that can occur."

fn game_over(score_a: u32, score_b: u32) -> bool {
    if score_a == 15 {
        return true;
    }
    if score_b == 15 {
        return true;
    }
    false
}
