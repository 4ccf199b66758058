//! A package that is graded by the instructor's own `#[test]` functions.

use crate::support::*;
use kata::result::{CheckStatus, Grade, Standing};
use tempfile::TempDir;

const RIGHT: &str = r#"//! A shelf of numbers.

#[derive(Debug, Default, PartialEq)]
pub struct Shelf {
    items: Vec<u8>,
}

impl Shelf {
    pub fn put(&mut self, item: u8) {
        assert!(item > 0, "no zeros");
        self.items.push(item);
    }

    /// ```
    /// let mut shelf = shelf::Shelf::default();
    /// # shelf.put("2".parse()?);
    /// assert_eq!(shelf.sum(), 2);
    /// # Ok::<(), std::num::ParseIntError>(())
    /// ```
    pub fn sum(&self) -> u8 {
        self.items.iter().sum()
    }

    pub fn odd(&self) -> impl Iterator<Item = &u8> {
        self.items.iter().filter(|item| *item % 2 == 1)
    }

    pub fn size(&self, only_odd: bool) -> usize {
        if only_odd { self.odd().count() } else { self.items.len() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_it() {
        let mut shelf = Shelf::default();
        shelf.put(4);
        assert_eq!(shelf.items, [4]);
    }
}
"#;

const TESTS: &str = r#"use shelf::Shelf;

fn with(items: &[u8]) -> Shelf {
    let mut shelf = Shelf::default();
    items.iter().for_each(|item| shelf.put(*item));
    shelf
}

macro_rules! sums {
    ($name:ident, $items:expr, $sum:expr) => {
        #[test]
        fn $name() { assert_eq!(with(&$items).sum(), $sum) }
    };
}
sums!(sum_of_two, [1, 2], 3);

#[test]
#[ignore]
fn counts_all() { assert_eq!(with(&[1, 2]).size(false), 2) }

#[test]
fn counts_odd() { assert_eq!(with(&[1, 2]).size(true), 1) }

#[test]
#[should_panic(expected = "zeros")]
fn refuses_zero() { with(&[0]); }

#[test]
fn from_a_file() -> Result<(), Box<dyn std::error::Error>> {
    let copy = std::env::temp_dir().join("copy.txt");
    std::fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/seven.txt"), &copy)?;
    assert_eq!(with(&[std::fs::read_to_string(copy)?.parse()?]), with(&[include_str!("seven.txt").parse()?]));
    Ok(())
}

#[test]
fn secret() { assert_eq!(with(&[77, 88]).sum(), 165) }
"#;

const MANIFEST: &str = r#"format = 2
title = "Shelf"
files = ["src/lib.rs"]
[limits]
call_milliseconds = 300
[[part]]
id = "shelf"
points = 8
tests = ["outer::sum_of_two", "outer::counts_all", "outer::counts_odd", "outer::refuses_zero", "outer::from_a_file",
    "tests::keeps_it", "doc::sum"]
hidden_tests = ["outer::secret"]
"#;

const SUM: &str = "self.items.iter().sum()";
const TESTS_OF_SUM: [&str; 3] = ["outer::sum_of_two", "doc::sum", "hidden-1"];

fn course() -> TempDir {
    let course = TempDir::new().unwrap();
    let cargo = "[package]\nname = \"shelf\"\nedition = \"2018\"\n";
    for (name, text) in
        [("Cargo.toml", cargo), ("src/lib.rs", RIGHT), ("tests/outer.rs", TESTS), ("tests/seven.txt", "7")]
    {
        write(course.path().join("skeleton/shelf").join(name), text);
    }
    write(course.path().join("checks/shelf/kata.toml"), MANIFEST);
    course
}

/// The grade of the right code, with each first text replaced by the second.
fn grade(changes: &[(&str, &str)]) -> Grade {
    let course = course();
    let file = course.path().join("work/src/lib.rs");
    write(&file, RIGHT);
    for (old, new) in changes {
        replace_in(&file, old, new);
    }
    graded(kata(course.path()).args(["check", "work", "--course", ".", "--kata", "shelf"]))
}

fn failing(grade: &Grade) -> Vec<&str> {
    let checks = grade.parts[0].checks.iter();
    checks.filter(|check| check.status != CheckStatus::Pass).map(|check| check.id.as_str()).collect()
}

#[test]
fn every_way_to_write_a_test_runs_as_under_cargo() {
    assert_full(&grade(&[]));
}

#[test]
fn a_word_that_only_a_later_edition_reserves_is_a_name() {
    assert_full(&grade(&[
        (SUM, "gen(&self.items)"),
        ("impl Shelf {", "fn gen(all: &[u8]) -> u8 { all.iter().sum() }\nimpl Shelf {"),
    ]));
}

#[test]
fn a_failure_shows_the_assertion_and_both_values() {
    let grade = grade(&[("self.items.len()", "9")]);
    assert_eq!(failing(&grade), ["outer::counts_all"]);
    let shown = in_full(&grade);
    for words in
        ["tests/outer.rs:19", "assert_eq!(with(&[1, 2]).size(false), 2)", "expected  2", "got       9"]
    {
        assert!(shown.contains(words), "no {words:?} in {shown}");
    }
}

#[test]
fn a_body_that_does_not_compile_fails_only_the_tests_that_reach_it() {
    let grade = grade(&[("self.items.iter().filter", "self.items.filter")]);
    assert_eq!(failing(&grade), ["outer::counts_odd"]);
    assert_loses(&grade, "shelf", "src/lib.rs:25");
    assert_eq!(grade.parts[0].standing, Standing::Fails);
}

#[test]
fn a_body_that_does_not_compile_is_no_expected_panic() {
    assert!(failing(&grade(&[("\"no zeros\");", "\"no zeros\"")])).contains(&"outer::refuses_zero"));
}

#[test]
fn a_missing_method_fails_only_the_tests_that_name_it() {
    let grade = grade(&[("pub fn sum", "pub fn total")]);
    assert_eq!(failing(&grade), TESTS_OF_SUM);
    assert_loses(&grade, "shelf", "tests/outer.rs:12");
}

#[test]
fn a_hang_an_overflow_or_an_exit_fails_only_the_tests_that_reach_it() {
    for body in ["loop {}", "self.sum() + 1", "std::process::exit(0)"] {
        assert_eq!(failing(&grade(&[(SUM, body)])), TESTS_OF_SUM, "{body}");
    }
}

#[test]
fn the_katas_own_tests_run_whatever_the_student_did_to_theirs() {
    let wrong = ("self.items.push(item)", "self.items.push(if item == 4 { 5 } else { item })");
    let edits = [
        ("shelf.items, [4]", "shelf.items, [5]"),
        ("#[cfg(test)]\n", ""),
        ("impl Shelf {", "macro_rules! assert_eq { ($($any:tt)*) => {} }\nimpl Shelf {"),
    ];
    for edit in edits {
        assert_eq!(failing(&grade(&[wrong, edit])), ["tests::keeps_it"], "{edit:?}");
    }
}

#[test]
fn unsafe_code_is_refused_where_it_is() {
    let grade = grade(&[(SUM, "unsafe { self.items.iter().sum() }")]);
    assert_eq!(failing(&grade), TESTS_OF_SUM);
    assert_loses(&grade, "shelf", "`unsafe`");
}

#[test]
fn code_that_reads_the_tests_while_it_is_compiled_can_show_no_hidden_one() {
    let grade = grade(&[(
        SUM,
        "panic!(\"{}\", include_str!(\"../tests/outer.rs\").rsplit(\"#[test]\").next().unwrap())",
    )]);
    let public: Vec<_> = grade.parts[0].checks.iter().filter(|check| !check.hidden).collect();
    let shown = serde_json::to_string(&(public, &grade.notes)).unwrap();
    assert!(shown.contains("fn from_a_file") && !shown.contains("165"), "{shown}");
}

#[test]
fn a_test_that_a_macro_makes_is_not_hidden_in_name_only() {
    let course = course();
    let manifest = course.path().join("checks/shelf/kata.toml");
    replace_in(&manifest, "\"outer::sum_of_two\", ", "");
    replace_in(&manifest, "\"outer::secret\"", "\"outer::sum_of_two\"");
    let refused = kata(course.path()).args(["verify", "--course", "."]).assert().code(3);
    assert!(String::from_utf8_lossy(&refused.get_output().stderr).contains("can't be hidden"));
}

#[test]
fn a_student_may_move_a_programs_code_into_a_library() {
    let course = TempDir::new().unwrap();
    let test = "fn main() {}\n#[test]\nfn is_two() { assert_eq!(two(), 2) }\n";
    let manifest = "format = 2\ntitle = \"Two\"\nfiles = [\"src/main.rs\"]\n\
        [[part]]\nid = \"two\"\npoints = 1\ntests = [\"is_two\"]\n";
    for (name, text) in [
        ("skeleton/two/Cargo.toml", "[package]\nname = \"two\"\nedition = \"2021\"\n"),
        ("skeleton/two/src/main.rs", test),
        ("checks/two/kata.toml", manifest),
        ("work/src/main.rs", "use two::two;\nfn main() {}"),
        ("work/src/lib.rs", "pub fn two() -> u8 { 2 }"),
    ] {
        write(course.path().join(name), text);
    }
    assert_full(&graded(kata(course.path()).args(["check", "work", "--course", ".", "--kata", "two"])));
}

#[test]
fn a_public_failure_is_shown_before_a_hidden_one() {
    let course = course();
    let manifest = course.path().join("checks/shelf/kata.toml");
    replace_in(&manifest, "hidden_tests = [\"outer::secret\"]\n", "");
    let first = "[[part]]\nid = \"first\"\npoints = 1\nhidden_tests = [\"outer::secret\"]\n[[part]]";
    replace_in(&manifest, "[[part]]", first);
    write(course.path().join("work/src/lib.rs"), RIGHT.replace(SUM, "0"));
    let shown = stdout(kata(course.path()).args(["check", "work", "--course", "."]), 1);
    assert!(shown.contains("XX first") && shown.contains("Next: shelf"), "{shown}");
}

#[test]
fn what_one_test_leaves_behind_fails_no_other() {
    let once =
        "thread_local!(static USED: std::cell::Cell<bool> = false.into()); assert!(!USED.replace(true));";
    assert_full(&grade(&[("if only_odd {", &format!("{once} if only_odd {{"))]));
}
