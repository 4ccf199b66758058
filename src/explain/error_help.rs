//! Our own advice on a compile error, where the compiler can't know the cause or words it for experts.
//!
//! That includes the calls that older tutorials teach, and that this `rand` does not have.

use super::common_errors;
use crate::course::GIVEN;
use crate::repair::draft::{Draft, Rejected};
use crate::result::Remark;
use crate::syntax;
use ra_ap_syntax::{SyntaxKind, SyntaxNode};

/// The advice for all of this code, with no repeats.
pub(crate) fn advice(draft: &Draft, causes: &[&Rejected]) -> Vec<String> {
    let mut all = Vec::new();
    for code in causes {
        let mut found = explanations(draft, code);
        found.extend(code.errors.iter().filter_map(reserved_word));
        if found.is_empty() {
            found.extend(draft.true_errors(code).next().and_then(common_errors::explanation));
        }
        // A package may have a module of that name, which is the student's own.
        if !code.unit.file.contains('/') {
            found.extend(code.errors.iter().filter_map(missing_in_given));
        }
        for advice in found {
            if !all.contains(&advice) {
                all.push(advice);
            }
        }
    }
    all
}

/// A variable with a name such as `gen`. After a dot, the name is a method's, and not the student's choice.
fn reserved_word(error: &Remark) -> Option<String> {
    let (_, rest) = error.message.split_once("reserved keyword `")?;
    let (word, _) = rest.split_once('`')?;
    let place = error.place.as_ref()?;
    let before: String = place.code.chars().take(place.column - 1).collect();
    if before.trim_end().ends_with('.') {
        return None;
    }
    Some(format!("`{word}` is a reserved word in Rust, so it can't be a name. Choose another name."))
}

fn missing_in_given(error: &Remark) -> Option<String> {
    let says_so = |text: &String| text.contains("in `given`") || text.contains("in module `given`");
    if !says_so(&error.message) && !says_so(&error.label) && !error.label.contains("in `crate::given`") {
        return None;
    }
    Some(format!(
        "Grading uses the original {GIVEN}. If you added something to your copy, move it to your own file."
    ))
}

const OWN_GENERATOR: &str = "Use the `rng` that is passed to your function, as in `rng.random_range(1..=6)`. \
    `thread_rng()`, `rand::rng()` and `rand::random()` are not available, because every run must be repeatable.";
/// The names that make a generator, or draw without one.
const GENERATOR_NAMES: [&str; 5] = ["thread_rng", "ThreadRng", "from_entropy", "from_os_rng", "StdRng"];
/// The same, for names that mean something else outside `rand::`.
const GENERATOR_FUNCTIONS: [&str; 4] = ["rng", "random", "random_range", "random_bool"];

const RNG_EXT: &str = "rand::RngExt";
const INDEXED_RANDOM: &str = "rand::seq::IndexedRandom";

/// A method of `rand`.
struct Method {
    name: &'static str,
    old_names: &'static [&'static str],
    /// The trait that has it.
    import: &'static str,
}

const METHODS: [Method; 7] = [
    Method { name: "random_range", old_names: &["gen_range"], import: RNG_EXT },
    Method { name: "random_bool", old_names: &["gen_bool"], import: RNG_EXT },
    Method { name: "random_ratio", old_names: &["gen_ratio"], import: RNG_EXT },
    Method { name: "random", old_names: &["gen"], import: RNG_EXT },
    Method { name: "sample", old_names: &["choose_multiple"], import: INDEXED_RANDOM },
    Method { name: "choose", old_names: &[], import: INDEXED_RANDOM },
    Method { name: "shuffle", old_names: &[], import: "rand::seq::SliceRandom" },
];

/// A package chooses its own version of `rand`, so it gets no advice.
pub(super) fn explanations(draft: &Draft, code: &Rejected) -> Vec<String> {
    if code.unit.file.contains('/') {
        return Vec::new();
    }
    let mut advice = Vec::new();
    for method in &METHODS {
        let lacks_import = || !is_imported(method.import, draft, code);
        let Method { name, import, .. } = method;
        if let Some(old) = method.old_names.iter().find(|old| calls_old_method(code, old)) {
            let needs = if lacks_import() { format!(", and needs `use {import};`") } else { String::new() };
            advice.push(format!("`{old}` is now `{name}`{needs}."));
        } else if code.errors.iter().any(|error| is_missing_method(error, name)) && lacks_import() {
            advice.push(format!("rand's method `{name}` needs `use {import};`."));
        }
    }
    if code.errors.iter().any(wants_own_generator) {
        advice.push(OWN_GENERATOR.to_owned());
    }
    if code.errors.iter().any(|error| is_missing_in_rand(error, "distributions")) {
        advice.push("`rand::distributions` is now `rand::distr`.".to_owned());
    }
    advice
}

fn calls_old_method(code: &Rejected, name: &str) -> bool {
    let words = syntax::words(&syntax::parse(&code.unit.text));
    let is_called = words.windows(2).any(|pair| pair[0] == "." && pair[1].trim_start_matches("r#") == name);
    // The compiler stops at the generator, and says nothing of the old method after it.
    let is_blamed =
        |error: &Remark| error.message.contains(&format!("{name}`")) || wants_own_generator(error);
    is_called && code.errors.iter().any(is_blamed)
}

fn is_missing_method(error: &Remark, name: &str) -> bool {
    error.message.starts_with(&format!("no method named `{name}`"))
}

fn wants_own_generator(error: &Remark) -> bool {
    GENERATOR_NAMES.iter().any(|name| error.message.contains(&format!("{name}`")))
        || GENERATOR_FUNCTIONS.iter().any(|name| is_missing_in_rand(error, name))
}

fn is_missing_in_rand(error: &Remark, name: &str) -> bool {
    let ways =
        [format!("`{name}` in crate `rand`"), format!("`{name}` in `rand`"), format!("`rand::{name}`")];
    ways.iter().any(|way| error.message.contains(way))
}

/// Whether a `use` line of the file itself, or of the rejected code, brings in the trait.
fn is_imported(path: &str, draft: &Draft, code: &Rejected) -> bool {
    let file = syntax::parse(draft.repaired.get(&code.unit.file).map_or("", String::as_str));
    let own = syntax::parse(&code.unit.text);
    file.children().chain(own.descendants()).any(|node| imports(&node, path))
}

fn imports(node: &SyntaxNode, path: &str) -> bool {
    if node.kind() != SyntaxKind::USE {
        return false;
    }
    let words = syntax::words(node);
    let has = |wanted: &str| words.iter().any(|word| word == wanted);
    let mut steps = path.rsplit("::");
    let name = steps.next().unwrap_or_default();
    let module = steps.next().unwrap_or_default();
    let takes_all_of = |module: &str| words.windows(3).any(|three| three == [module, "::", "*"]);
    has("rand") && (has(name) || takes_all_of(module) || takes_all_of("prelude"))
}
