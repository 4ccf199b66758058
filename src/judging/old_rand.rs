//! Explains the calls that older tutorials teach, and that this `rand` does not have.

use crate::build::draft::Rejected;

const OWN_GENERATOR: &str = "Use the `rng` that is passed to your function, as in `rng.random_range(1..=6)`. `thread_rng()`, \
    `rand::rng()` and `rand::random()` are not available, because every run must be repeatable.";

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

pub(super) fn explanations(causes: &[&Rejected]) -> Vec<String> {
    let is_used = |word: &&str| causes.iter().any(|cause| uses(cause, word));
    let fitting = ADVICE.iter().filter(|(words, _)| words.iter().any(is_used));
    fitting.map(|(_, advice)| (*advice).to_owned()).collect()
}

fn uses(code: &Rejected, word: &str) -> bool {
    // The compiler stops at the generator, and says nothing of the old method after it.
    if word.starts_with("gen_") && code.unit.text.contains(&format!(".{word}(")) {
        return true;
    }
    code.errors.iter().any(|error| is_about(&error.message, word))
}

fn is_about(message: &str, word: &str) -> bool {
    if let Some(name) = word.strip_prefix("rand::")
        && message.contains(&format!("`{name}` in crate `rand`"))
    {
        return true;
    }
    // "`random` in crate `rand`" is about `rand::random`, and not about the method.
    let could_be_method = !word.contains(['_', 'R']);
    if could_be_method && message.contains("in crate `rand`") {
        return false;
    }
    message.contains(&format!("`{word}`"))
}
