//! part = "tests"
//! mistake = "The tests do not notice a game_over that ends games too early."
//! hint = "Would your tests pass if game_over always said true?"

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
