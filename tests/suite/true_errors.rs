//! Each compile error that a report shows is one that plain cargo gives for the same text.

use crate::ordinary_tests::Exercise;
use crate::support::{graded, kata, read, repo, write};
use kata::result::Grade;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use std::collections::BTreeSet;
use std::path::Path;

const SHELF: &str = r#"use std::collections::HashMap;
use std::fmt;

#[derive(Debug, Clone, PartialEq)]
pub enum State { In, Out(String) }

#[derive(Default)]
pub struct Shelf {
    books: HashMap<String, State>,
}

pub trait Counted {
    fn count(&self) -> usize;
}

impl Shelf {
    pub fn add(&mut self, title: &str) {
        self.books.insert(title.to_string(), State::In);
    }

    pub fn state(&self, title: &str) -> Option<&State> {
        self.books.get(title)
    }
}

impl Counted for Shelf {
    fn count(&self) -> usize {
        self.books.values().filter(|state| **state == State::In).count()
    }
}

impl fmt::Display for Shelf {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} books", self.count())
    }
}
"#;

/// One name is misspelt, or one `&`, `mut`, `pub` or `use` line is left out. Cargo and we word a lost bracket differently.
fn broken(code: &str, rng: &mut Pcg64) -> String {
    loop {
        let at = rng.random_range(1..code.len());
        let (Some(before), Some(rest)) = (code.get(..at), code.get(at..)) else { continue };
        let word = &rest[..rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(0)];
        if before.ends_with(|c: char| c.is_alphanumeric() || c == '_')
            || before.lines().last().is_some_and(|it| it.contains("//"))
        {
            continue;
        }
        return match word {
            "" if rest.starts_with('&') => format!("{before}{}", &rest[1..]),
            "mut" | "pub" => format!("{before}{}", &rest[3..]),
            "use" => format!("{before}{}", &rest[rest.find('\n').unwrap()..]),
            "" | "fn" | "impl" | "for" | "let" | "struct" | "enum" | "trait" | "if" | "else" | "in"
            | "const" | "match" | "while" => continue,
            _ => format!("{before}{word}x{}", &rest[word.len()..]),
        };
    }
}

/// The number, the file and the line of each place of each error.
fn errors_of_cargo(folder: &Path) -> BTreeSet<String> {
    let mut cargo = std::process::Command::new("cargo");
    cargo.current_dir(folder).args([
        "check",
        "--offline",
        "--all-targets",
        "--keep-going",
        "--message-format=json",
    ]);
    let printed = String::from_utf8(
        cargo
            .env("CARGO_TARGET_DIR", concat!(env!("CARGO_TARGET_TMPDIR"), "/plain"))
            .output()
            .unwrap()
            .stdout,
    )
    .unwrap();
    assert!(printed.contains("build-finished"), "cargo does not run in {}", folder.display());
    let mut errors = BTreeSet::new();
    for line in printed.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()) {
        let number = line["message"]["code"]["code"].as_str().unwrap_or("");
        for mut span in line["message"]["spans"].as_array().into_iter().flatten() {
            while let Some(file) = span["file_name"].as_str() {
                errors.insert(format!(
                    "{number} {}:{}",
                    file.rsplit(['/', '\\']).next().unwrap(),
                    span["line_start"]
                ));
                span = &span["expansion"]["span"];
            }
        }
    }
    errors
}

/// The same of each compiler's error in a failure or a note.
fn errors_shown(grade: &Grade) -> BTreeSet<String> {
    let failures = grade.parts.iter().flat_map(|part| &part.checks).flat_map(|check| &check.failure);
    let remarks = failures.flat_map(|failure| &failure.remarks).map(|remark| remark.summary());
    let notes = grade.notes.iter().filter_map(|note| Some(note.split_once("left it out: ")?.1.to_owned()));
    let error = |text: String| {
        let number = text.split_once(" [E")?.1.get(..4)?;
        Some(format!("E{number} {}", text.split(": ").next()?.rsplit('/').next()?))
    };
    remarks.chain(notes).filter_map(error).collect()
}

fn compare(reference: &str, file: &Path, grade: impl Fn() -> Grade) {
    let cases = std::env::var("KATA_BREAKS").map_or(12, |count| count.parse().unwrap());
    let mut rng = Pcg64::seed_from_u64(26);
    let mut shown = 0;
    let mut invented = Vec::new();
    for _ in 0..cases {
        let code = broken(reference, &mut rng);
        write(file, &code);
        let (ours, cargos) = (errors_shown(&grade()), errors_of_cargo(file.parent().unwrap()));
        shown += ours.len();
        let changed = code.lines().zip(reference.lines()).find(|(new, old)| new != old).unwrap().0;
        invented.extend(
            ours.difference(&cargos).map(|error| format!("{error} for `{changed}`; cargo has {cargos:?}")),
        );
    }
    println!("{shown} errors shown for {cases} changes");
    assert!(shown >= cases / 2 && invented.is_empty(), "{}", invented.join("\n"));
}

#[test]
fn in_a_package() {
    let exercise = Exercise::new(
        SHELF,
        &[
            "let mut shelf = Shelf::default(); shelf.add(\"a\"); assert_eq!(shelf.state(\"a\"), Some(&State::In));",
            "assert_eq!(Shelf::default().count(), 0);",
            "assert_eq!(Shelf::default().to_string(), \"0 books\");",
        ],
    );
    compare(SHELF, &exercise.0.path("work/twice/src/lib.rs"), || {
        graded(kata(&exercise.0.path("work/twice")).arg("check"))
    });
}

#[test]
fn an_error_in_a_test_gives_way_to_the_students_own() {
    let exercise = Exercise::new(SHELF, &["assert_eq!(Shelf::default().state(\"a\"), None::<&State>);"]);
    let grade = graded(&mut exercise.run(&SHELF.replace("Option<&State>", "Option<State>"), &["check"]));
    assert_eq!(errors_shown(&grade), BTreeSet::from(["E0308 lib.rs:22".to_owned()]));
}

#[test]
fn in_a_shipped_kata() {
    let (_folder, root) = crate::student::work();
    let reference = read(repo("solutions/rps/rps.rs"));
    compare(&reference, &root.join("rps/rps.rs"), || graded(kata(&root.join("rps")).arg("check")));
}
