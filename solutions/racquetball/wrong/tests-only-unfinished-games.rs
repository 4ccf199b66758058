//! part = "tests"
//! mistake = "The tests do not notice a game_over that never ends a game."
//! hint = "Would your tests pass if game_over always said false?"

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
