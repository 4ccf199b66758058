/// How many edits each guess is from the word. Use a thread for each guess.
pub fn distances(word: &str, guesses: &[&str]) -> Vec<usize> {
    todo!()
}

#[test]
fn each_guess_is_measured() {
    assert_eq!(distances("rust", &["rust", "crusty"]), [0, 2]);
}
