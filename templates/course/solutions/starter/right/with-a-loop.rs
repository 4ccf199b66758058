fn count_vowels(text: &str) -> usize {
    let mut count = 0;
    for c in text.to_lowercase().chars() {
        if ['a', 'e', 'i', 'o', 'u'].contains(&c) {
            count += 1;
        }
    }
    count
}
