//! Small packages are made at random from what cargo can do. Each test's result must be that of the real `cargo test`.
//!
//! `KATA_PACKAGES=100` makes more of them.

use crate::support::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use tempfile::TempDir;

/// One thing that an exercise may use. Each `BODY` in its files is a stub, the right body or the wrong one.
struct Feature {
    /// Text to add to each file.
    files: &'static [(&'static str, &'static str)],
    right: &'static str,
    wrong: &'static str,
}

const LIB: &str = "src/lib.rs";

#[rustfmt::skip]
const FEATURES: &[Feature] = &[
    Feature {
        files: &[
            ("build.rs", r#"fn main() { println!("cargo::rustc-check-cfg=cfg(built)\ncargo::rustc-cfg=built\ncargo::rustc-env=STEP=3");
                std::fs::write(std::env::var("OUT_DIR").unwrap() + "/made.rs", "const MADE: u32 = 7;").unwrap(); }"#),
            (LIB, "include!(concat!(env!(\"OUT_DIR\"), \"/made.rs\"));\n#[cfg(built)] pub fn made(n: u32) -> u32 { BODY }\n"),
            ("tests/script.rs", "#[test] fn script() { assert_eq!(ex::made(1), 11); }"),
        ],
        right: "n + MADE + env!(\"STEP\").parse::<u32>().unwrap()", wrong: "n * MADE",
    },
    Feature {
        files: &[
            ("Cargo.toml", "[profile.test]\noverflow-checks = false\n"),
            (LIB, "pub fn next(n: u8) -> u8 { BODY }\n"),
            ("tests/wraps.rs", "#[test] fn wraps() { assert_eq!(ex::next(255), 0); }"),
        ],
        right: "n + 1", wrong: "n.saturating_add(1)",
    },
    Feature {
        files: &[
            ("Cargo.toml", "[features]\ndefault = ['on']\non = []\noff = []\n"),
            (LIB, "#[cfg(feature = \"on\")]\n/// ~~~\n/// assert_eq!(ex::switched(1), 2);\n/// ~~~\npub fn switched(n: u32) -> u32 { BODY }\n"),
        ],
        right: "n + u32::from(cfg!(feature = \"on\"))", wrong: "n + u32::from(cfg!(feature = \"off\"))",
    },
    Feature {
        files: &[
            ("guide.md", "# Guide\n\n    assert_eq!(ex::guided(3), 9);\n"),
            (LIB, "#[doc = include_str!(\"../guide.md\")]\npub fn guided(n: u32) -> u32 { BODY }\n"),
        ],
        right: "n * n", wrong: "n + n",
    },
    Feature {
        files: &[(LIB, "/// ```compile_fail\n/// let once = ex::Once;\n/// drop(once);\n/// drop(once);\n/// ```\nSTUBLESS pub struct Once;\n")],
        right: "", wrong: "#[derive(Clone, Copy)]",
    },
    Feature {
        files: &[
            ("src/main.rs", "fn main() { let name = std::env::args().nth(1).unwrap(); BODY }"),
            ("tests/program.rs", r#"#[test] fn program() {
                let output = std::process::Command::new(env!("CARGO_BIN_EXE_ex")).arg("Ann").env_clear().output().unwrap();
                assert_eq!((output.status.code(), &output.stdout[..]), (Some(3), &b"Ann\n"[..])); }"#),
        ],
        right: "println!(\"{name}\"); std::process::exit(3)", wrong: "println!(\"{name}\")",
    },
    Feature {
        files: &[
            (LIB, "thread_local!(static OWN: std::cell::Cell<u32> = const { std::cell::Cell::new(0) });\n\
                   static ALL: std::sync::Mutex<u32> = std::sync::Mutex::new(0);\npub fn count(n: u32) -> u32 { BODY }\n"),
            ("tests/state.rs", "#[test] fn state_a() { assert_eq!(ex::count(2), 2); }\n#[test] fn state_b() { assert_eq!(ex::count(3), 3); }"),
        ],
        right: "OWN.set(OWN.get() + n); OWN.get()", wrong: "let mut all = ALL.lock().unwrap(); *all += n; *all",
    },
    Feature {
        files: &[
            (LIB, "pub fn deep(n: usize) -> u8 { BODY }\n"),
            ("tests/stack.rs", "#[test] fn stack() { assert_eq!(ex::deep(5), 0); }"),
        ],
        right: "let big = [0; 1 << 20]; std::hint::black_box(&big)[n]", wrong: "let big = [0; 3 << 20]; std::hint::black_box(&big)[n]",
    },
    Feature {
        files: &[
            (LIB, "pub fn apart(n: u32) -> u32 { BODY }\n"),
            ("tests/threads.rs", "#[test] #[ignore] fn threads() { assert_eq!(ex::apart(2), 4); }"),
        ],
        right: "std::thread::spawn(move || { for _ in 0..99 { println!(\"{n:9999}\"); } n * 2 }).join().unwrap()",
        wrong: "std::thread::spawn(move || n / (n - 2)).join().unwrap()",
    },
    Feature {
        files: &[
            ("src/words.txt", "one\ntwo\n"),
            (LIB, "pub mod words;\n"),
            ("src/words.rs", "fn word(n: usize) -> &'static str { BODY }\n#[cfg(test)] fn second() -> &'static str { word(1) }\n\
                              #[cfg(test)] mod tests { #[test] fn inside() { assert_eq!(super::second(), \"two\"); } }\n"),
        ],
        right: "include_str!(\"words.txt\").lines().nth(n).unwrap()", wrong: "&env!(\"CARGO_PKG_NAME\")[n..]",
    },
    Feature {
        files: &[
            (LIB, "pub fn parsed(text: &str) -> Result<u32, String> { BODY }\n"),
            ("tests/endings.rs", "#[test] fn returns() -> Result<(), String> { ex::parsed(\"1\").map(drop) }\n\
                                  #[test] #[should_panic(expected = \"empty\")] fn panics() { let _ = ex::parsed(\"\"); }"),
        ],
        right: "assert!(!text.is_empty(), \"empty\"); text.parse().map_err(|_| String::new())", wrong: "Err(text.to_owned())",
    },
];

/// `body` gives each feature's `BODY`. `None` stands for the stub.
fn write_package(
    folder: &Path,
    features: &[&Feature],
    mut body: impl FnMut(&Feature) -> Option<&'static str>,
) {
    let manifest = "[package]\nname = 'ex'\nversion = '0.1.0'\nedition = '2021'\n[workspace]\n";
    let mut files = BTreeMap::from([("Cargo.toml", manifest.to_owned()), (LIB, String::new())]);
    for feature in features {
        let body = body(feature);
        for (name, text) in feature.files {
            let text = text
                .replace("BODY", body.unwrap_or("todo!()"))
                .replace("STUBLESS", body.unwrap_or(feature.wrong));
            *files.entry(name).or_default() += &text;
        }
    }
    for (name, text) in files {
        write(folder.join(name), text);
    }
}

/// The tests that pass, by their last names. That of a doc test is its item's.
fn passed_under_cargo(folder: &Path) -> BTreeSet<String> {
    let mut cargo = std::process::Command::new(env!("CARGO"));
    cargo.args(["test", "--offline", "--no-fail-fast", "--", "--include-ignored", "--test-threads=1"]);
    let output = cargo.current_dir(folder).env("CARGO_TARGET_DIR", folder.join("target")).output().unwrap();
    assert!(!String::from_utf8_lossy(&output.stderr).contains("could not compile"), "{output:?}");
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    let passed = printed.lines().filter_map(|line| line.strip_prefix("test ")?.strip_suffix(" ... ok"));
    let name = |test: &str| match test.split_once(" (line") {
        Some((place, _)) => place.rsplit([' ', ':']).next().unwrap().to_owned(),
        None => test.split(' ').next().unwrap().rsplit(':').next().unwrap().to_owned(),
    };
    passed.map(name).collect()
}

fn passed_here(folder: &Path, work: &str) -> BTreeSet<String> {
    let grade = graded(kata(folder).args(["check", work, "--course", "course", "--kata", "ex"]));
    let checks = grade.parts.iter().flat_map(|part| &part.checks);
    let passed =
        checks.filter(|check| check.status == kata::result::CheckStatus::Pass && check.id != "compiles");
    passed.map(|check| check.id.rsplit(':').next().unwrap().to_owned()).collect()
}

#[test]
fn each_test_has_the_result_that_cargo_gives_it() {
    let count = std::env::var("KATA_PACKAGES").map_or(3, |count| count.parse().unwrap());
    let mut rng = Pcg64::seed_from_u64(21);
    for number in 0..count {
        // Any three packages in a row have each feature.
        let is_in = |at: &usize| at % 3 == number % 3 || rng.random_bool(0.3);
        let features: Vec<&Feature> = (0..FEATURES.len()).filter(is_in).map(|at| &FEATURES[at]).collect();
        let folder = TempDir::new().unwrap();
        let folder = folder.path();
        write_package(&folder.join("ex"), &features, |_| None);
        write_package(&folder.join("right"), &features, |feature| Some(feature.right));
        write_package(&folder.join("wrong"), &features, |feature| Some(feature.wrong));
        let either =
            |feature: &Feature| Some(if rng.random_bool(0.5) { feature.right } else { feature.wrong });
        write_package(&folder.join("mixed"), &features, either);
        stdout(kata(folder).args(["import", "ex", "--course", "course", "--solution", "right"]), 0);
        // The search changes no test's result.
        replace_in(folder.join("course/checks/ex/kata.toml"), "near_miss = 0.6\n", "");

        let passed = ["right", "wrong", "mixed"].map(|work| {
            let here = passed_here(folder, work);
            assert_eq!(here, passed_under_cargo(&folder.join(work)), "{work} work on package {number}");
            here.len()
        });
        assert!(passed[0] >= features.len() + passed[1], "{passed:?}");
    }
}
