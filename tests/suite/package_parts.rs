//! What an instructor can set for a package's parts: rules, students' own tests, and marks by hand.

use crate::desk::MANIFEST;
use crate::support::{Class, assert_full, assert_loses, graded, kata, read, write};
use kata::result::Grade;

const STUBS: &str =
    "pub fn total(numbers: &[u32]) -> u32 { todo!() }\npub fn is_teen(age: u8) -> bool { todo!() }\n";
const TESTS: &str = "use twice::*;\n#[test]\nfn sum() { assert_eq!(total(&[1, 2]), 3); assert_eq!(total(&[]), 0); }\n\
                     #[test]\nfn teen() { assert!(is_teen(15) && !is_teen(40)); }\n";
const TOTAL: &str = "numbers.iter().sum()";
const IS_TEEN: &str = "age >= 13 && age <= 19";
const GOOD_TEST: &str =
    "#[test]\nfn ages() { for age in 0..=255 { assert_eq!(is_teen(age), (13..20).contains(&age)); } }\n";

fn code(total: &str, is_teen: &str) -> String {
    STUBS.replacen("todo!()", total, 1).replacen("todo!()", is_teen, 1)
}

/// The course is in the class's own folder.
fn course(more: &str) -> Class {
    let class = Class::of(&[]);
    write(class.path("skeleton/twice/Cargo.toml"), MANIFEST);
    write(class.path("skeleton/twice/src/lib.rs"), STUBS);
    write(class.path("skeleton/twice/tests/it.rs"), TESTS);
    write(class.path("solutions/twice/src/lib.rs"), code(TOTAL, IS_TEEN) + GOOD_TEST);
    let parts = "format = 2\ntitle = 'Twice'\nfiles = ['src/lib.rs']\n\
                 [[part]]\nid = 'total'\npoints = 1\ntests = ['it::sum']\n\
                 [[part]]\nid = 'is_teen'\npoints = 1\ntests = ['it::teen']\n";
    write(class.path("checks/twice/kata.toml"), format!("{parts}{more}"));
    class
}

fn grade(course: &Class, code: &str) -> Grade {
    write(course.path("work/src/lib.rs"), code);
    graded(kata(course.folder.path()).args(["check", "work", "--kata", "twice", "--course", "."]))
}

#[test]
fn a_rule_covers_the_functions_that_its_parts_tests_reach() {
    let course = course("[[rule]]\nid = 'no-loops'\nkind = 'no-words'\nparts = ['total']\nwords = ['for']\n");
    assert_full(&grade(&course, &code(TOTAL, "for it in 13..20 { if it == age { return true; } } false")));
    let helper = "fn add(all: &[u32]) -> u32 { let mut sum = 0; for n in all { sum += n; } sum }";
    assert_loses(&grade(&course, &(code("add(numbers)", IS_TEEN) + helper)), "total", "`for`");
}

#[test]
fn a_rule_can_ask_for_threads() {
    let course =
        course("[[rule]]\nid = 'threads'\nkind = 'calls'\nparts = ['total']\nfunctions = ['spawn']\n");
    let in_thread = format!("std::thread::scope(|scope| scope.spawn(|| {TOTAL}).join().unwrap())");
    assert_full(&grade(&course, &code(&in_thread, IS_TEEN)));
    assert_loses(&grade(&course, &code(TOTAL, IS_TEEN)), "total", "`spawn`");
}

#[test]
fn own_tests_must_pass_on_the_reference_and_catch_its_mutants() {
    let course = course(
        "[[part]]\nid = 'own'\npoints = 2\ntests_of = 'is_teen'\n[[part.check]]\nid = 'bugs'\ntitle = 'find bugs'\nkind = 'tests'\n",
    );
    let with_test = |test: &str| grade(&course, &(code(TOTAL, IS_TEEN) + test));
    assert_full(&with_test(GOOD_TEST));
    assert_full(&with_test(&(GOOD_TEST.replace("#[test]", "") + "#[test] fn by_helper() { ages(); }")));
    assert_loses(&with_test("#[test] fn idle() { is_teen(13); }"), "own", "that has a bug");
    assert_loses(&with_test("#[test] fn wrong() { assert!(is_teen(20)); }"), "own", "fails with a correct");
    assert_eq!(with_test("").score, 2.0);
}

#[test]
fn a_class_waits_for_the_mark_of_its_code_and_its_failures_are_counted_and_grouped() {
    let class = course("[[part]]\nid = 'design'\npoints = 2\nmanual = true\n");
    let wrong = ["numbers.len() as u32", "\n\nnumbers.iter().count() as u32"];
    for (student, total) in [("s1", TOTAL), ("s2", wrong[0]), ("s3", wrong[1])] {
        write(class.path(&format!("class/{student}/src/lib.rs")), code(total, IS_TEEN));
    }
    write(class.path("given.csv"), "student,design\ns1,1.5\n");
    let mut run = class.grading(&["class", "--kata", "twice", "--out", "out", "--marks", "given.csv"]);
    assert!(run.output().unwrap().status.success());
    assert_eq!(class.table("grades.csv", &["status"]), ["final", "waits for marks", "waits for marks"]);
    assert_eq!(class.table("grades.csv", &["score"])[0], "3.5");
    assert_eq!(class.table("checks.csv", &["check", "passed", "failed"]), ["it::sum|1|2", "it::teen|3|0"]);
    assert_eq!(read(class.path("out/report.html")).matches("fails 1 check, first").count(), 1);
}
