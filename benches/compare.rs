//! `kata compare` against `kata grade`, on classes of 30 and 300: `cargo bench --bench compare`.

#[allow(dead_code)]
mod support;

use kata::internals::write;
use std::path::Path;
use std::process::Command;
use support::{KATA, seconds};
use tempfile::TempDir;

const CARGO_TOML: &str = "[package]\nname = \"shelf\"\nversion = \"0.1.0\"\nedition = \"2024\"\n";
const LIBRARY: &str = "#[derive(Default)]
pub struct Shelf(Vec<String>);
impl Shelf {
    pub fn add(&mut self, title: &str) -> bool { BODY }
    pub fn take(&mut self, at: usize) -> Option<String> { BODY }
    pub fn count(&self) -> usize { BODY }
}
pub fn fee(days: u32) -> u32 { BODY }
pub fn initials(title: &str) -> String { BODY }
";
const BODIES: [&str; 5] = [
    "let is_new = !self.0.iter().any(|it| it == title); if is_new { self.0.push(title.to_owned()) } is_new",
    "(at < self.0.len()).then(|| self.0.remove(at))",
    "self.0.len()",
    "if days > 14 { (days - 14).min(20) * 5 + 10 } else { 0 }",
    "title.split_whitespace().filter_map(|word| word.chars().next()).collect()",
];
const TESTS: &str = r#"use shelf::*;
#[test] fn adds() { let mut it = Shelf::default(); assert!(it.add("Emma")); assert!(!it.add("Emma")); assert_eq!(it.count(), 1) }
#[test] fn takes() { let mut it = Shelf::default(); it.add("Emma"); assert_eq!(it.take(0).unwrap(), "Emma") }
#[test] fn fees() { assert_eq!([fee(3), fee(20)], [0, 40]) }
#[test] fn names() { assert_eq!(initials("War and Peace"), "WaP") }
"#;
/// The tests catch none of these. Every second student has one.
const BUGS: [(&str, &str); 5] = [
    ("days > 14", "days >= 14"),
    (".min(20)", ""),
    ("self.0.remove", "self.0.swap_remove"),
    ("at < self", "at <= self"),
    ("word.chars().next()", "word.get(..1)"),
];

fn library(bodies: [&str; 5]) -> String {
    bodies.iter().fold(LIBRARY.to_owned(), |text, body| text.replacen("BODY", body, 1))
}

fn run(folder: &Path, words: &str) -> f64 {
    seconds(Command::new(KATA).args(words.split(' ')).current_dir(folder), &[0])
}

fn main() {
    let folder = TempDir::new().expect("a temporary folder");
    let put = |path: &str, text: &str| write(&folder.path().join(path), text).expect("a file");
    put("shelf/Cargo.toml", CARGO_TOML);
    put("shelf/src/lib.rs", &library(["todo!()"; 5]));
    put("shelf/tests/shelf.rs", TESTS);
    put("solved/src/lib.rs", &library(BODIES));
    run(folder.path(), "import shelf --solution solved --course course");
    let mut times = Vec::new();
    for size in [30, 300] {
        for number in 0..size {
            let (old, new) = if number % 2 == 0 { BUGS[number / 2 % BUGS.len()] } else { ("", "") };
            let code =
                format!("{}pub const STUDENT: u32 = {number};\n", library(BODIES).replacen(old, new, 1));
            put(&format!("class-{size}/student-{number:03}/src/lib.rs"), &code);
        }
        let grade =
            run(folder.path(), &format!("grade class-{size} --kata shelf --course course --out {size}"));
        let compare = run(folder.path(), &format!("compare {size}"));
        let table =
            std::fs::read_to_string(folder.path().join(format!("{size}/differences.csv"))).expect("a table");
        let rows = table.lines().count() - 1;
        println!(
            "{size} students: grade {grade:.1} s, compare {compare:.1} s, ratio {:.2}; {rows} rows",
            compare / grade
        );
        times.push(compare);
    }
    println!("ten times the class takes {:.1} times as long to compare", times[1] / times[0]);
}
