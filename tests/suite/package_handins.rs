//! Finding the modules of a package in what was handed in. Nothing here is compiled.

use crate::support::{write, zipped};
use kata::course::{Course, Kata};
use kata::internals::{self, Found};
use kata::read::Upload;
use std::path::Path;
use tempfile::TempDir;

const CARGO: &str = "[package]\nname = \"piggy-bank\"\nversion = \"0.1.0\"\nedition = \"2021\"\n";
const LIB_STUB: &str = "\
pub mod coin;
pub mod jar;

pub fn doubled(cents: u32) -> u32 {
    todo!()
}

#[cfg(test)]
mod tests {
    #[test]
    fn doubles() {
        assert_eq!(super::doubled(3), 6);
    }

    #[test]
    fn secret_inside() {
        assert_eq!(super::doubled(4321), 8642);
    }
}
";
const COIN_STUB: &str =
    "#[derive(Debug, PartialEq)]\npub struct Coin(pub u32);\n\npub fn dime() -> Coin {\n    todo!()\n}\n";
const JAR_STUB: &str = "\
#[derive(Default)]
pub struct Jar {
    cents: u32,
}

impl Jar {
    pub fn add(&mut self, cents: u32) {
        todo!()
    }

    pub fn total(&self) -> u32 {
        self.cents
    }
}
";
const JAR_TESTS: &str = "\
use piggy_bank::jar::Jar;

#[test]
fn starts_empty() {
    assert_eq!(Jar::default().total(), 0);
}

#[test]
fn adds_up() {
    let mut jar = Jar::default();
    jar.add(5);
    jar.add(7);
    assert_eq!(jar.total(), 12);
}
";
const COIN_TESTS: &str = "\
use piggy_bank::coin::{Coin, dime};

#[test]
fn secret_dime() {
    assert_eq!(dime(), Coin(10));
}
";
const MANIFEST: &str = r#"format = 2
title = "Piggy bank"
files = ["src/lib.rs", "src/coin.rs", "src/jar/mod.rs"]

[[part]]
id = "doubling"
points = 4
tests = ["tests::doubles"]
hidden_tests = ["tests::secret_inside"]

[[part]]
id = "jar"
points = 4
tests = ["jar::starts_empty", "jar::adds_up"]

[[part]]
id = "coin"
points = 2
hidden_tests = ["coin::secret_dime"]
"#;

pub fn lib() -> String {
    LIB_STUB.replace("todo!()", "cents * 2")
}

pub fn coin() -> String {
    COIN_STUB.replace("todo!()", "Coin(10)")
}

pub fn jar() -> String {
    JAR_STUB.replace("todo!()", "self.cents += cents;")
}

/// Writes the kata `bank` into a course.
pub fn add_bank(course: &Path) {
    write(course.join("checks/bank/kata.toml"), MANIFEST);
    for (path, text) in [
        ("Cargo.toml", CARGO),
        ("README.md", "# Piggy bank\n"),
        ("src/lib.rs", LIB_STUB),
        ("src/coin.rs", COIN_STUB),
        ("src/jar/mod.rs", JAR_STUB),
        ("tests/jar.rs", JAR_TESTS),
        ("tests/coin.rs", COIN_TESTS),
    ] {
        write(course.join("skeleton/bank").join(path), text);
    }
    for (path, text) in solved("") {
        write(course.join("solutions/bank").join(path), text);
    }
}

pub type Listed = Vec<(String, String)>;

fn listed(files: &[(&str, &str)]) -> Listed {
    files.iter().map(|(path, text)| (path.to_string(), text.to_string())).collect()
}

pub fn solved(folder: &str) -> Listed {
    let files = [("src/coin.rs", coin()), ("src/jar/mod.rs", jar()), ("src/lib.rs", lib())];
    files.into_iter().map(|(path, text)| (format!("{folder}{path}"), text)).collect()
}

fn untouched(folder: &str) -> Listed {
    let mut files: Listed = internals::skeleton(&bank()).into_iter().collect();
    files.push(("Cargo.toml".to_owned(), CARGO.to_owned()));
    files.into_iter().map(|(path, text)| (format!("{folder}{path}"), text)).collect()
}

/// `bank`, and `other`, which is a package with other items.
fn katas() -> Vec<Kata> {
    let course = TempDir::new().unwrap();
    add_bank(course.path());
    write(course.path().join("skeleton/other/Cargo.toml"), CARGO.replace("piggy-bank", "greeter"));
    write(course.path().join("skeleton/other/src/lib.rs"), "pub fn greet() {}\n");
    let manifest = "format = 2\ntitle = 'Other'\nfiles = ['src/lib.rs']\n[[part]]\nid = 'all'\npoints = 1\ntests = ['a']\n";
    write(course.path().join("checks/other/kata.toml"), manifest);
    Course::open(course.path()).unwrap().katas().unwrap()
}

fn bank() -> Kata {
    katas().remove(0)
}

fn with_upload<T>(files: &Listed, look: impl Fn(&Upload) -> T) -> T {
    let folder = TempDir::new().unwrap();
    for (path, text) in files {
        write(folder.path().join(path), text);
    }
    look(&Upload::open(folder.path()).unwrap())
}

fn try_reading(files: &Listed) -> Result<Found, String> {
    with_upload(files, |upload| {
        kata::read::read(upload, &bank()).map(internals::found).map_err(|error| error.to_string())
    })
}

fn found(files: &Listed) -> Listed {
    try_reading(files).unwrap().sources.into_iter().collect()
}

#[test]
fn the_package_is_found_at_any_depth_and_only_its_modules_are_taken() {
    for folder in ["", "week 3/my work/", "tests/bank/"] {
        let mut files = solved(folder);
        for extra in
            ["tests/jar.rs", "tests/more/main.rs", "tests/coin.rs", "target/src/lib.rs", "src/unused.rs"]
        {
            files.push((format!("{folder}{extra}"), JAR_TESTS.to_owned()));
        }
        let submission = try_reading(&files).unwrap();
        assert_eq!(Vec::from_iter(submission.sources), solved(""));
        assert_eq!((submission.notes, submission.doubts), (vec![], vec![]));
    }
}

#[test]
fn a_zip_in_a_folder_is_opened_and_its_encoding_is_read() {
    let folder = TempDir::new().unwrap();
    let files: Listed =
        solved("bank/").into_iter().map(|(path, text)| (path, text.replace('\n', "\r\n"))).collect();
    write(folder.path().join("work.zip"), zipped(files.iter().map(|(path, text)| (path, text.as_bytes()))));
    let submission =
        internals::found(kata::read::read(&Upload::open(folder.path()).unwrap(), &bank()).unwrap());
    assert_eq!(Vec::from_iter(submission.sources), solved(""));
}

#[test]
fn flat_files_are_placed_by_name_and_a_test_file_is_not_taken_for_a_module() {
    let files = listed(&[
        ("lib (1).rs", &lib()),
        ("mod.rs", &jar()),
        ("jar.rs", JAR_TESTS),
        ("Coin.rs", &coin()),
        ("Cargo.toml", CARGO),
    ]);
    assert_eq!(found(&files), solved(""));
}

#[test]
fn added_modules_are_followed_past_a_syntax_error_but_not_out_of_src() {
    for before in ["", "fn open() {\n", "const A: &str = \"never closed;\n"] {
        let root = format!("{}#[path = \"../tests/jar.rs\"] mod out;\n{before}mod day;\nmod day2;\n", lib());
        let mut files = solved("");
        files.extend(listed(&[
            ("src/lib.rs", &root),
            ("src/day.rs", ""),
            ("src/day2.rs", "mod night;"),
            ("src/day2/night.rs", "fn dark() {}"),
            ("tests/jar.rs", JAR_TESTS),
        ]));
        let sources = try_reading(&files).unwrap().sources;
        assert_eq!(
            Vec::from_iter(sources.keys()),
            ["src/coin.rs", "src/day.rs", "src/day2.rs", "src/day2/night.rs", "src/jar/mod.rs", "src/lib.rs"]
        );
        assert_eq!(sources["src/day.rs"], "");
    }
}

#[test]
fn a_file_that_was_not_handed_in_is_the_skeletons_without_its_hidden_tests() {
    let submission = try_reading(&listed(&[("coin.rs", &coin())])).unwrap();
    assert_eq!(submission.sources["src/coin.rs"], coin());
    assert_eq!(submission.sources["src/jar/mod.rs"], JAR_STUB);
    assert!(submission.sources["src/lib.rs"].contains("fn doubles"));
    assert!(!submission.sources["src/lib.rs"].contains("4321"));
    assert!(
        submission.notes.contains(&"src/lib.rs was not handed in, so the skeleton's was used.".to_owned())
    );

    assert_eq!(try_reading(&listed(&[("my answer.rs", &lib())])).unwrap().sources["src/lib.rs"], lib());
    assert!(
        try_reading(&listed(&[("tests/coin.rs", COIN_TESTS)])).err().unwrap().contains("has no src/lib.rs")
    );
}

#[test]
fn an_untouched_skeleton_never_wins_and_doubt_is_flagged() {
    let submission = try_reading(&[untouched(""), solved("deep/down/")].concat()).unwrap();
    assert_eq!((Vec::from_iter(submission.sources), submission.doubts), (solved(""), vec![]));

    let beside = [untouched(""), listed(&[("src/coin (1).rs", &coin())])].concat();
    assert_eq!(try_reading(&beside).unwrap().sources["src/coin.rs"], coin());

    let differing = |folder: &str| {
        [solved(folder), vec![(format!("{folder}src/coin.rs"), coin() + "fn x() {}")]].concat()
    };
    let submission = try_reading(&[solved(""), differing("old/")].concat()).unwrap();
    assert_eq!(submission.doubts, ["old/src/lib.rs (graded: src/lib.rs)"]);
    let refusal = try_reading(&[solved("a/"), differing("b/")].concat()).err().unwrap();
    assert!(refusal.contains("a/src/lib.rs and b/src/lib.rs could both be the work"), "{refusal}");
}

#[test]
fn another_katas_package_is_not_the_work() {
    let other = listed(&[
        ("a/Cargo.toml", &CARGO.replace("piggy-bank", "greeter")),
        ("a/src/lib.rs", "fn greet() { 1; }"),
    ]);
    let submission = try_reading(&[other.clone(), solved("z/")].concat()).unwrap();
    assert_eq!((Vec::from_iter(submission.sources), submission.doubts), (solved(""), vec![]));
    assert_eq!(
        try_reading(&[other, untouched("z/")].concat()).unwrap().sources,
        internals::skeleton(&bank())
    );
}

#[test]
fn limits_hold_for_each_module_and_for_all_together() {
    let deep = format!("fn f() {{ {}1{} }}", "(".repeat(3000), ")".repeat(3000));
    let files = [untouched("start/"), solved(""), listed(&[("src/coin.rs", &deep)])].concat();
    assert!(try_reading(&files).err().unwrap().contains("src/coin.rs nests"));

    let mut files = listed(&[("src/lib.rs", &String::from_iter((0..300).map(|n| format!("mod m{n}x;"))))]);
    files.extend((0..300).map(|n| (format!("src/m{n}x.rs"), String::new())));
    assert!(try_reading(&files).err().unwrap().contains("more than 200 files"));
}

#[test]
fn packages_are_told_apart_by_name_then_by_items() {
    let katas = katas();
    let inferred = |files: &[(&str, &str)]| {
        with_upload(&listed(files), |upload| match kata::read::infer(upload, &katas) {
            Ok(kata) => kata.id.clone(),
            Err(error) => error.to_string(),
        })
    };
    assert_eq!(inferred(&[("Cargo.toml", CARGO), ("src/lib.rs", "")]), "bank");
    assert_eq!(inferred(&[("other/src/lib.rs", "")]), "other");
    assert_eq!(inferred(&[("lib.rs", "pub fn greet() { println!() }")]), "other");
    assert!(inferred(&[("lib.rs", "")]).ends_with("could be work for bank or other; choose one with --kata"));
}
