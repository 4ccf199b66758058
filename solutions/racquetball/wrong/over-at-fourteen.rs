//! part = "game_over"
//! mistake = "The game is over when a player has only 14 points."
//! hint = "Try your condition by hand at 14-0."

fn game_over(score_a: u32, score_b: u32) -> bool {
    score_a >= 14 || score_b >= 14
}
