//! part = "game_over"
//! mistake = "Your code does not end the game when a player reaches 15."
//! hint = "Try your condition on paper with the score 15-0."

fn game_over(score_a: u32, score_b: u32) -> bool {
    score_a > 15 || score_b > 15
}
