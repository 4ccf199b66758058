/// How many of the letters are a, e, i, o or u, in either case.
fn count_vowels(text: &str) -> usize {
    text.chars().filter(|c| "aeiouAEIOU".contains(*c)).count()
}

/// Asks for a word, and prints how many vowels it has.
fn main() {
    println!("Type a word:");
    let mut word = String::new();
    std::io::stdin().read_line(&mut word).unwrap();
    println!("Vowels: {}", count_vowels(&word));
}
