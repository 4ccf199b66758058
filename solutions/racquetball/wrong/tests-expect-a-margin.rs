//! part = "tests"
//! mistake = "A test fails even when game_over is right."
//! hint = "Check each score that you test against the rules. How big a lead does the winner need?"

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clear_wins() {
        assert!(game_over(15, 0));
        assert!(game_over(0, 15));
    }

    #[test]
    fn still_playing() {
        assert!(!game_over(0, 0));
        assert!(!game_over(8, 7));
        assert!(!game_over(14, 0));
        assert!(!game_over(0, 14));
        assert!(!game_over(14, 14));
    }

    #[test]
    fn close_games() {
        assert!(!game_over(15, 14));
        assert!(!game_over(14, 15));
    }
}
