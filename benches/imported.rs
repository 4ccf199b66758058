//! A check of an imported exercise after an edit, against its own warm `cargo test`:
//! `cargo bench --bench imported [-- PACKAGE SOLUTION]`. Without arguments it makes a small exercise,
//! the same with its tests in four files, and then a large one, which is also checked with one small slip.

#[allow(dead_code)]
mod support;

use std::path::{Path, PathBuf};
use std::process::Command;
use support::{KATA, median, seconds};
use tempfile::TempDir;

const ROUNDS: usize = 21;
const TESTS: usize = 20;
const FUNCTIONS: usize = 20;
const TESTS_OF_EACH: usize = 10;
const RIGHT_RANGE: &str = "1..=n";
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
fn small_exercise(folder: &Path, files: usize) -> [PathBuf; 2] {
    let mut tests = vec![String::new(); files];
    for key in 0..TESTS {
        tests[key % files] +=
            &format!("#[test]\nfn adds_{key}() {{ assert_eq!(tally::Tally::default().add({key}), 1) }}\n");
    }
    packages(folder, &tests, ["todo!()", "*self.0.entry(key).or_default() += 1; self.0[&key]"].map(library))
}

/// The same with many functions. The first has [`RIGHT_RANGE`].
fn large_exercise(folder: &Path) -> [PathBuf; 2] {
    let (mut tests, mut stubs, mut solved) = (String::new(), String::new(), String::new());
    for number in 1..=FUNCTIONS {
        let header = format!("pub fn sum_{number}(n: usize) -> usize");
        stubs += &format!("{header} {{ todo!() }}\n");
        solved += &format!(
            "{header} {{\n    let mut sum = 0;\n    for i in {RIGHT_RANGE} {{\n        if i % 2 == 0 {{ sum += i * {number}; }} else {{ sum += 1; }}\n    }}\n    sum\n}}\n"
        );
        for n in 1..=TESTS_OF_EACH {
            let sum: usize = (1..=n).map(|i| if i % 2 == 0 { i * number } else { 1 }).sum();
            tests += &format!(
                "#[test]\nfn sum_{number}_of_{n}() {{ assert_eq!(tally::sum_{number}({n}), {sum}) }}\n"
            );
        }
    }
    packages(folder, &[tests], [stubs, solved])
}

fn packages(folder: &Path, tests: &[String], libraries: [String; 2]) -> [PathBuf; 2] {
    let packages = ["exercise", "solution"].map(|name| folder.join(name));
    for (package, library) in packages.iter().zip(libraries) {
        write(&package.join("Cargo.toml"), CARGO_TOML);
        write(&package.join("src/lib.rs"), &library);
        for (number, text) in tests.iter().enumerate() {
            write(&package.join(format!("tests/tally_{number}.rs")), text);
        }
    }
    packages
}

/// A work folder for an exercise that has been imported.
struct Work {
    folder: TempDir,
    right: String,
}

impl Work {
    fn of([exercise, solution]: [PathBuf; 2]) -> Work {
        let mut work = Work { folder: TempDir::new().expect("a temporary folder"), right: String::new() };
        seconds(
            work.kata("import").arg(exercise).arg("--solution").arg(solution).args(["--id", "bench"]),
            &[0],
        );
        seconds(work.kata("init").arg(work.folder.path().join("work")), &[0]);
        let reference = work.folder.path().join("course/solutions/bench/src/lib.rs");
        work.right = std::fs::read_to_string(reference).expect("the reference");
        work
    }

    fn kata(&self, command: &str) -> Command {
        let mut kata = Command::new(KATA);
        kata.arg(command).arg("--course").arg(self.folder.path().join("course"));
        kata
    }

    fn measure(&self, title: &str, code: &str) {
        let package = self.folder.path().join("work/bench");
        let exit_codes: &[i32] = if code == self.right { &[0] } else { &[1, 101] };
        let mut edits = 0;
        let mut after_edit = |command: &mut Command| {
            edits += 1;
            write(&package.join("src/lib.rs"), &format!("{code}\npub fn edit() -> u32 {{ {edits} }}\n"));
            seconds(command.current_dir(&package), exit_codes)
        };
        let (mut checks, mut tests) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            let mut cargo = Command::new("cargo");
            tests.push(after_edit(
                cargo.args(["test", "--", "--include-ignored"]).env_remove("RUST_BACKTRACE"),
            ));
            checks.push(after_edit(&mut self.kata("check")));
        }
        let (check, test) = (median(checks), median(tests));
        println!(
            "{title}: check {:.0} ms, cargo test {:.0} ms, ratio {:.2}",
            check * 1e3,
            test * 1e3,
            check / test
        );
    }
}

fn main() {
    let given: Vec<PathBuf> =
        std::env::args().skip(1).filter(|arg| arg != "--bench").map(PathBuf::from).collect();
    if let Ok(given) = given.try_into() {
        let work = Work::of(given);
        return work.measure("right", &work.right);
    }
    let folder = TempDir::new().expect("a temporary folder");
    let small = Work::of(small_exercise(&folder.path().join("small"), 1));
    small.measure("20 tests, right", &small.right);
    let spread = Work::of(small_exercise(&folder.path().join("spread"), 4));
    spread.measure("20 tests in 4 files, right", &spread.right);
    let large = Work::of(large_exercise(&folder.path().join("large")));
    large.measure("200 tests, right", &large.right);
    large.measure("200 tests, one slip", &large.right.replacen(RIGHT_RANGE, "1..n", 1));
}
