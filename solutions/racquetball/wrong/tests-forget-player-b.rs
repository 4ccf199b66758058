//! part = "tests"
//! mistake = "Your tests miss a bug where `game_over` ignores a win by B."
//! hint = "Both players can win. Do you test a win for each?"

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wins() {
        assert!(game_over(15, 0));
        assert!(game_over(15, 14));
    }

    #[test]
    fn still_playing() {
        assert!(!game_over(0, 0));
        assert!(!game_over(8, 7));
        assert!(!game_over(14, 0));
        assert!(!game_over(0, 14));
        assert!(!game_over(14, 14));
    }
}
