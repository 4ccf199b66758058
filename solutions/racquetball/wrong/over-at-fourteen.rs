//! part = "game_over"
//! mistake = "Your code ends the game when a player has only 14 points."
//! hint = "Try your condition on paper with the score 14-0."

fn game_over(score_a: u32, score_b: u32) -> bool {
    score_a >= 14 || score_b >= 14
}
