//! part = "game_over"
//! mistake = "Your code ends the game when the two scores add up to 15."
//! hint = "Has anybody won at 8-7?"

fn game_over(score_a: u32, score_b: u32) -> bool {
    score_a + score_b >= 15
}
