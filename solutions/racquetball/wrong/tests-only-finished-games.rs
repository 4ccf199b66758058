//! part = "tests"
//! mistake = "Your tests miss a bug where `game_over` ends games too early."
//! hint = "Would your tests pass if `game_over` always returned `true`?"

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wins() {
        assert!(game_over(15, 0));
        assert!(game_over(15, 14));
    }

    #[test]
    fn b_wins() {
        assert!(game_over(0, 15));
        assert!(game_over(14, 15));
    }
}
