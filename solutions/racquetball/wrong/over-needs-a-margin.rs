//! part = "game_over"
//! mistake = "Your code does not end the game at 15-14."
//! hint = "Do the rules say that the winner must lead by two points?"

fn game_over(score_a: u32, score_b: u32) -> bool {
    score_a.max(score_b) >= 15 && score_a.abs_diff(score_b) >= 2
}
