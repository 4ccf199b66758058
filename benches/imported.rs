//! A check of an imported exercise after an edit, against its own warm `cargo test`:
//! `cargo bench --bench imported [-- PACKAGE SOLUTION]`. Without arguments it makes a small exercise.

#[allow(dead_code)]
mod support;

use std::path::{Path, PathBuf};
use std::process::Command;
use support::{KATA, median, seconds};
use tempfile::TempDir;

const ROUNDS: usize = 21;
const TESTS: usize = 20;
const CARGO_TOML: &str = "[package]\nname = \"tally\"\nversion = \"0.1.0\"\nedition = \"2024\"\n";

fn library(body: &str) -> String {
    format!(
        "#[derive(Default)]\npub struct Tally(std::collections::BTreeMap<usize, usize>);\n\n\
         impl Tally {{\n    pub fn add(&mut self, key: usize) -> usize {{\n        {body}\n    }}\n}}\n"
    )
}

fn write(path: &Path, text: &str) {
    kata::internals::write(path, text).expect("a file");
}

/// Writes an exercise and its solution into `folder`, and returns their paths.
fn small_exercise(folder: &Path) -> [PathBuf; 2] {
    let mut tests = String::new();
    for key in 0..TESTS {
        tests +=
            &format!("#[test]\nfn adds_{key}() {{ assert_eq!(tally::Tally::default().add({key}), 1) }}\n");
    }
    let bodies =
        [("exercise", "todo!()"), ("solution", "*self.0.entry(key).or_default() += 1; self.0[&key]")];
    bodies.map(|(name, body)| {
        let package = folder.join(name);
        write(&package.join("Cargo.toml"), CARGO_TOML);
        write(&package.join("src/lib.rs"), &library(body));
        write(&package.join("tests/tally.rs"), &tests);
        package
    })
}

fn main() {
    let folder = TempDir::new().expect("a temporary folder");
    let given: Vec<PathBuf> =
        std::env::args().skip(1).filter(|arg| arg != "--bench").map(PathBuf::from).collect();
    let [exercise, solution] = given.try_into().unwrap_or_else(|_| small_exercise(folder.path()));
    let (course, work) = (folder.path().join("course"), folder.path().join("work"));
    let kata = |command: &str| {
        let mut kata = Command::new(KATA);
        kata.arg(command).arg("--course").arg(&course);
        kata
    };
    seconds(kata("import").arg(exercise).arg("--solution").arg(solution).args(["--id", "bench"]), &[0]);
    seconds(kata("init").arg(&work), &[0]);
    let package = work.join("bench");
    let right = std::fs::read_to_string(course.join("solutions/bench/src/lib.rs")).expect("the reference");

    let mut edits = 0;
    let mut after_edit = |command: &mut Command| {
        edits += 1;
        write(&package.join("src/lib.rs"), &format!("{right}\npub fn edit() -> u32 {{ {edits} }}\n"));
        seconds(command.current_dir(&package), &[0])
    };
    let (mut checks, mut tests) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        tests.push(after_edit(Command::new("cargo").args(["test", "--", "--include-ignored"])));
        checks.push(after_edit(&mut kata("check")));
    }
    let (check, test) = (median(checks), median(tests));
    println!("check {:.0} ms, cargo test {:.0} ms, ratio {:.2}", check * 1e3, test * 1e3, check / test);
}
