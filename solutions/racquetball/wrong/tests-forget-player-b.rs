//! part = "tests"
//! mistake = "The tests do not notice a game_over that overlooks a win by B."
//! hint = "Either player can win. Do your tests let them?"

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
