//! part = "tests"
//! mistake = "Your tests miss a bug in `game_over` that shows only near the end of a game."
//! hint = "Bugs often show where the answer changes. At which scores does one more point change the answer?"

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clear_wins() {
        assert!(game_over(15, 0));
        assert!(game_over(0, 15));
    }

    #[test]
    fn early_in_the_game() {
        assert!(!game_over(0, 0));
        assert!(!game_over(8, 7));
    }
}
