//! part = "count_vowels"
//! mistake = "Capital vowels are not counted."
//! hint = "Is 'A' the same character as 'a'?"

fn count_vowels(text: &str) -> usize {
    text.chars().filter(|c| "aeiou".contains(*c)).count()
}
