//! part = "tests"
//! mistake = "Your tests fail even when `game_over` is correct."
//! hint = "Compare each score that you test with the rules. By how many points must the winner lead?"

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
