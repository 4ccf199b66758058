//! Explains the calls that older tutorials teach, and that this `rand` does not have.

use crate::repair::Rejected;

const OWN_GENERATOR: &str = "Draw from the `rng` that you are handed, as in `rng.random_range(1..=6)`. `thread_rng()`, \
    `rand::rng()` and `rand::random()` are not available, so that every run can be replayed.";

/// By the words that an error's message quotes.
const ADVICE: [(&[&str], &str); 8] = [
    (&["gen_range"], "`gen_range` is now `random_range`, and needs `use rand::RngExt;`."),
    (&["gen_bool", "gen_ratio"], "`gen_bool` is now `random_bool`, and needs `use rand::RngExt;`."),
    (&["gen"], "`gen` is now `random`, as in `rng.random::<f64>()`, and needs `use rand::RngExt;`."),
    (
        &[
            "thread_rng",
            "rand::thread_rng",
            "ThreadRng",
            "rand::rng",
            "rand::random",
            "from_entropy",
            "from_os_rng",
            "StdRng",
        ],
        OWN_GENERATOR,
    ),
    (
        &["random", "random_range", "random_bool"],
        "The methods that draw numbers come with `use rand::RngExt;`. `rand::Rng` no longer has them.",
    ),
    (&["choose_multiple"], "`choose_multiple` is now `sample`."),
    (
        &["choose", "shuffle", "sample"],
        "A list's `shuffle` needs `use rand::seq::SliceRandom;`, and its `choose` and `sample` need `use rand::seq::IndexedRandom;`.",
    ),
    (&["distributions", "rand::distributions"], "`rand::distributions` is now `rand::distr`."),
];

pub fn explanations(causes: &[&Rejected]) -> Vec<String> {
    let messages = || causes.iter().flat_map(|cause| &cause.errors).map(|error| &error.message);
    let names = |word: &str| {
        let is_about = |message: &String| match word.strip_prefix("rand::") {
            Some(name) if message.contains(&format!("`{name}` in crate `rand`")) => true,
            _ => {
                message.contains(&format!("`{word}`"))
                    && !message.contains("in crate `rand`") | word.contains(['_', 'R'])
            }
        };
        // The compiler stops at the generator, and says nothing of the old method after it.
        messages().any(is_about)
            || (word.starts_with("gen_")
                && causes.iter().any(|cause| cause.unit.text.contains(&format!(".{word}("))))
    };
    ADVICE
        .iter()
        .filter(|(words, _)| words.iter().any(|word| names(word)))
        .map(|(_, advice)| (*advice).to_owned())
        .collect()
}
