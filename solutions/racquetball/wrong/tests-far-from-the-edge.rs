//! part = "tests"
//! mistake = "The tests do not notice a game_over that is wrong only near the end of a game."
//! hint = "Mistakes gather at the edges. Which scores are one point away from changing the answer?"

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
