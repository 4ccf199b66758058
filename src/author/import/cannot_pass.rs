//! Finds the tests that no student's work could pass, where there is no solution to show that.

use super::exercise::Exercise;
use super::trial::Reached;
use crate::course::package::{CRATES_FOLDER, rust_files};
use crate::syntax;
use std::collections::BTreeMap;

const NETWORK_WORDS: [&str; 3] = ["TcpListener", "TcpStream", "UdpSocket"];
/// Each of these crates starts cargo.
const CARGO_RUNNERS: [&str; 2] = ["escargot", "trybuild"];

/// Each by its id, and with the reason.
pub(super) fn tests(reached: &BTreeMap<String, Reached>, exercise: &Exercise) -> Vec<(String, String)> {
    let sources = rust_files(&exercise.skeleton);
    let unfinished = unfinished_crates(exercise);
    let reason = |test: &Reached| {
        let words: Vec<String> = test.test_code.iter().flat_map(syntax::words).collect();
        let has = |names: &[&str]| words.iter().any(|word| names.contains(&word.as_str()));
        if has(&CARGO_RUNNERS) || starts_other_program(&words.concat()) {
            return Some("it starts another program".to_owned());
        }
        if has(&NETWORK_WORDS) {
            return Some("it uses the network".to_owned());
        }
        let text = sources.get(&test.file)?;
        let name = unfinished.iter().find(|name| syntax::has_word(text, &[name]))?;
        Some(format!(
            "its work is in the crate `{name}`, and a student can't change a crate that the package uses"
        ))
    };
    reached.iter().filter_map(|(id, test)| Some((id.clone(), reason(test)?))).collect()
}

/// The package's own program is known by a path, and not by a plain name.
fn starts_other_program(code: &str) -> bool {
    let is_plain_name = |rest: &str| rest.split('"').next().is_some_and(|name| !name.contains('/'));
    code.contains("env!(\"CARGO\")") || code.split("Command::new(\"").skip(1).any(is_plain_name)
}

/// The crates that the exercise names by path, and in which something is left to implement.
fn unfinished_crates(exercise: &Exercise) -> Vec<String> {
    let is_vendored = exercise.cargo_toml.contains_key("patch");
    let mut names = Vec::new();
    for (file, text) in rust_files(&exercise.skeleton) {
        let is_unfinished = text.contains("todo!(") || text.to_lowercase().contains("todo: implement");
        if let Some((name, _)) = file.strip_prefix(CRATES_FOLDER).and_then(|rest| rest.split_once('/'))
            && is_unfinished
            && !is_vendored
        {
            names.push(name.replace('-', "_"));
        }
    }
    names
}
