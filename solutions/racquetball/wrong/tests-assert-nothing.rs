//! part = "tests"
//! mistake = "The tests pass whatever game_over returns."
//! hint = "A test fails only when it panics. What makes yours panic on a wrong answer?"

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs() {
        game_over(0, 0);
        game_over(15, 3);
    }
}
