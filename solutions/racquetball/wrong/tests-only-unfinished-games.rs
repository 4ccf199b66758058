//! part = "tests"
//! mistake = "Your tests miss a bug where `game_over` never ends a game."
//! hint = "Would your tests pass if `game_over` always returned `false`?"

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn still_playing() {
        assert!(!game_over(0, 0));
        assert!(!game_over(8, 7));
        assert!(!game_over(14, 0));
        assert!(!game_over(0, 14));
        assert!(!game_over(14, 14));
    }
}
