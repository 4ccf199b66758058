//! part = "count_vowels"
//! mistake = "Your code does not count capital vowels."
//! hint = "Is 'A' the same character as 'a'?"

fn count_vowels(text: &str) -> usize {
    text.chars().filter(|c| "aeiou".contains(*c)).count()
}
