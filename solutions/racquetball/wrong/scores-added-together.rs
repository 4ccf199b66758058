//! part = "game_over"
//! mistake = "The game is over as soon as the two scores add up to 15."
//! hint = "Who has won at 8-7?"

fn game_over(score_a: u32, score_b: u32) -> bool {
    score_a + score_b >= 15
}
