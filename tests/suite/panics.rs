//! Cases that expect a panic.

use crate::support::*;

const HALF: &str = "fn half(n: u32) -> u32 { assert!(n % 2 == 0, \"{n} is odd\"); n / 2 }\n";

fn check(kind: &str, keys: &str) -> String {
    format!("[[part.check]]\nid = 'odd'\ntitle = 'refuses an odd number'\nkind = '{kind}'\n{keys}\n")
}

fn half_with(kind: &str, keys: &str) -> Tiny {
    let course = Tiny::new(HALF, "half", &[("4", "2"), ("6", "3")]);
    course.add_to_manifest(&check(kind, keys));
    course
}

fn half_or(odd: &str) -> String {
    format!(
        "fn half(n: u32) -> u32 {{ if n % 2 == 0 {{ n / 2 }} else {{ odd() }} }}\nfn odd() -> u32 {{ {odd} }}\n"
    )
}

#[test]
fn only_a_panic_that_the_code_means_is_the_expected_one() {
    let course =
        half_with("examples", "examples = [{ args = '3', panics = true }, { args = '8', returns = '4' }]");
    assert_full(&course.grade(HALF));
    assert_full(&course.grade(&half_or("panic!(\"not implemented for odd numbers\")")));
    let returns = "Your code returns, but it should panic.\ncall: half(3)\nexpected: a panic\ngot: 1";
    assert_loses(&course.grade(&half_or("1")), "half", returns);
    assert_loses(&course.grade(&half_or("todo!(\"odd\")")), "half", "todo!()");
    assert_loses(&course.grade(&half_or("unimplemented!()")), "half", "not implemented");
    assert_loses(&course.grade(&half_or("\"text\"")), "half", "does not compile");
    assert_loses(&course.grade(&half_or("std::process::exit(101)")), "half", "exit code 101");
}

#[test]
fn generated_cases_can_expect_words_of_the_message() {
    let course = half_with("reference", "cases = 'numbers'\nholds = 'is_small'");
    let checks = "use kata::wire::{Case, Run};
        pub fn numbers() -> Vec<Case> {
            let case = |n: u32| if n % 2 == 0 { Case::new((n,)) } else { Case::new((n,)).panicking(\"is odd\") };
            (0..9).map(case).collect()
        }
        pub fn is_small(run: &Run) -> Result<(), String> {
            if run.result::<u32>() < 5 { Ok(()) } else { Err(\"It is large.\".into()) }
        }";
    write(course.path("checks/tiny/checks.rs"), checks);
    assert_full(&course.grade(HALF));
    let grade = course.grade(&half_or("panic!(\"no\")"));
    assert_loses(&grade, "half", "Your code panics, but with the wrong message.");
    assert_loses(&grade, "half", "call: half(1)\nexpected: a panic whose message contains \"is odd\"");
}

#[test]
fn a_panic_may_come_from_a_helper_that_the_student_has_not_written() {
    let quarter = "fn quarter(n: u32) -> u32 { half(half(n)) }\n";
    let course = Tiny::new(&format!("{HALF}{quarter}"), "half", &[("4", "2")]);
    course.add_to_manifest("[[part]]\nid = 'quarter'\npoints = 1\nuses = ['half']\n");
    course
        .add_to_manifest(&check("reference", "examples = [{ args = '6', panics = 'odd' }, { args = '8' }]"));
    assert_eq!(lost(&course.grade(&format!("fn half(n: u32) -> u32 {{ todo!() }}\n{quarter}"))), ["half"]);
}

#[test]
fn an_author_is_told_when_the_reference_and_a_case_disagree() {
    for (example, words) in [
        ("args = '2', panics = true", "half(2) expects a panic, but the reference returns 1"),
        ("args = '3', panics = 'even'", "a panic whose message contains \"even\""),
        ("args = '3'", "add `panics = true`"),
        ("args = '3', panics = true, returns = '1'", "remove `returns` or `panics`"),
        ("args = '3', panics = 1", "`panics` must be `true`, or some words"),
    ] {
        let course = half_with("reference", &format!("examples = [{{ {example} }}]"));
        let mut check = course.run(&["check", "solutions/tiny", "--kata", "tiny"]);
        check.assert().code(3).stdout("").stderr(predicates::str::contains(words));
    }
}

#[test]
fn cargo_test_in_the_work_folder_expects_the_panic_too() {
    let course = half_with("examples", "examples = [{ args = '3', panics = 'odd' }]");
    for file in ["skeleton/tiny/tiny.rs", "solutions/tiny/tiny.rs"] {
        write(course.path(file), read(course.path(file)) + "fn main() {}\n");
    }
    course.run(&["init", "work"]).assert().success();
    let passes = |code: &str| {
        write(course.path("work/tiny/tiny.rs"), format!("{code}fn main() {{}}\n"));
        let mut cargo = std::process::Command::new(env!("CARGO"));
        cargo.args(["test", "--offline", "half_3"]).current_dir(course.path("work/tiny"));
        let output =
            cargo.env("CARGO_TARGET_DIR", concat!(env!("CARGO_TARGET_TMPDIR"), "/work")).output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        assert!(said.contains("running 1 test"), "{}", String::from_utf8_lossy(&output.stderr));
        output.status.success()
    };
    assert!(passes(HALF));
    assert!(!passes(&half_or("todo!(\"odd\")")));
    assert!(!passes(&half_or("1")));
}
