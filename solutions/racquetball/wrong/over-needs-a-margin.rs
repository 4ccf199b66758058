//! part = "game_over"
//! mistake = "The game is not over at 15-14."
//! hint = "Do these rules ask the winner to lead by two?"

fn game_over(score_a: u32, score_b: u32) -> bool {
    score_a.max(score_b) >= 15 && score_a.abs_diff(score_b) >= 2
}
