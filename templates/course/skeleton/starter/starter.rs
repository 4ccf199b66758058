/// How many of the letters are a, e, i, o or u, in either case.
fn count_vowels(text: &str) -> usize {
    todo!()
}

/// Asks for a word, and prints how many vowels it has.
fn main() {
    todo!()
}
