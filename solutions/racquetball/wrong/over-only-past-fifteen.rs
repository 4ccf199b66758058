//! part = "game_over"
//! mistake = "The game is not over when a player reaches 15."
//! hint = "Try your condition by hand at 15-0."

fn game_over(score_a: u32, score_b: u32) -> bool {
    score_a > 15 || score_b > 15
}
