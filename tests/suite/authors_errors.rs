//! `kata verify` says what is wrong with a kata, at the author's own line.

use crate::support::*;
use predicates::str::contains;

const DOUBLE: &str = "fn double(n: i32) -> i32 { n * 2 }";

#[test]
fn a_type_or_a_signature_that_is_not_supported_is_named() {
    for (code, words) in [
        (
            "fn f(n: i32) -> std::collections::VecDeque<i32> { [n].into() }",
            "the type `std::collections::VecDeque<i32>`",
        ),
        ("fn f(n: i32) -> std::io::Result<i32> { Ok(n) }", "the type `std::io::Result<i32>`"),
        ("fn f(n: i32) -> impl Copy { n }", "the type `impl Copy`"),
        ("fn f<T>(n: T) -> T { n }", "it is generic over `T`"),
        ("struct S(std::rc::Rc<i32>); fn f(n: i32) -> S { S(n.into()) }", "the type `std::rc::Rc<i32>`"),
    ] {
        let course = Tiny::new(&format!("\n{code}"), "f", &[("1", "1")]);
        course
            .run(&["verify"])
            .assert()
            .code(3)
            .stderr(contains("solutions/tiny/tiny.rs:2"))
            .stderr(contains(words));
    }
    let course = Tiny::new(DOUBLE, "double", &[("2", "4")]);
    write(course.path("checks/tiny/checks.rs"), "\npub fn helper(_: std::rc::Rc<u8>) {}");
    course.run(&["verify"]).assert().code(3).stderr(contains("checks.rs:2: `helper` has a type"));
}

#[test]
fn a_part_in_given_is_refused() {
    let course = Tiny::new(&format!("mod given;\n{DOUBLE}"), "wrapper", &[("2", "4")]);
    for folder in ["skeleton", "solutions"] {
        write(
            course.path(&format!("{folder}/tiny/given.rs")),
            "pub fn wrapper(n: i32) -> i32 { crate::double(n) }",
        );
    }
    course.run(&["verify"]).assert().code(3).stderr(contains("`wrapper` is in given.rs"));
}

#[test]
fn a_reference_that_needs_a_file_is_refused() {
    for code in [
        "fn f(path: &str) -> Option<usize> { std::fs::read(path).ok().map(|bytes| bytes.len()) }",
        "use std::fs::read; fn f(path: &str) -> Option<usize> { read(path).ok().map(|bytes| bytes.len()) }",
    ] {
        let course = Tiny::new(code, "f", &[("\"poem.txt\"", "None")]);
        assert!(stdout(&mut course.run(&["verify"]), 1).contains("tiny.rs:1: `f` can't open a file"));
    }
}

#[test]
fn a_check_that_cannot_fail_is_refused() {
    let with_check = |keys: &str, hook: &str| {
        let course = Tiny::new(DOUBLE, "double", &[("2", "4")]);
        course.add_to_manifest(&format!(
            "[[part.check]]\nid = 'weak'\ntitle = 'works'\nweight = 0.01\n{keys}\n"
        ));
        write(course.path("checks/tiny/checks.rs"), format!("use kata::wire::*; pub fn hook{hook}"));
        course
    };
    with_check("kind = 'reference'\ncases = 'hook'", "() -> Vec<Case> { vec![Case::new((1,)).times(0)] }")
        .run(&["verify"])
        .assert()
        .code(3)
        .stderr(contains("`times(0)`"));
    let few_trials = with_check(
        "kind = 'distribution'\ntally = 'hook'\nexamples = [{ args = '1', times = 10 }]",
        "(run: &Run) -> Vec<Tally> { vec![Tally::of(\"Signs\", 1, 0.5, &run.results::<i32>(), |n| *n > 0)] }",
    );
    assert!(
        stdout(&mut few_trials.run(&["verify"]), 1).contains("`weak` of `double`: any counts would pass it")
    );
}
