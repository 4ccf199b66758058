//! part = "game_over"
//! mistake = "Your code does not end the game when B reaches 15."
//! hint = "Does your function look at both scores?"

fn game_over(score_a: u32, score_b: u32) -> bool {
    score_a >= 15
}
