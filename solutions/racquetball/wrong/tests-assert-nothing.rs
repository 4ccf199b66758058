//! part = "tests"
//! mistake = "Your tests pass whatever `game_over` returns."
//! hint = "A test fails only when it panics. What makes your tests panic on a wrong answer?"

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs() {
        game_over(0, 0);
        game_over(15, 3);
    }
}
