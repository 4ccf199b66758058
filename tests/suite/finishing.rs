//! The start and the end of a kata: the welcome, the model answers and the ending.

use crate::support::*;
use predicates::str::contains;

const REFERENCE: &str = "fn double(x: i32) -> i32 { x + x }\nfn halve(x: i32) -> i32 { x >> 1 }\n";

/// A course with the parts `double` and `halve`, and a work folder of it.
fn two_parts() -> Tiny {
    let course = Tiny::new(REFERENCE, "double", &[("2", "4")]);
    course.add_to_manifest("[[part]]\nid = 'halve'\npoints = 1\n");
    course.add_to_manifest(&Tiny::check("examples", &[("8", "4")]));
    let other_way = "//! about = \"Shifts.\"\nfn double(x: i32) -> i32 { x << 1 }";
    write(course.path("solutions/tiny/right/shift.rs"), other_way);
    course.run(&["init"]).assert().success();
    course
}

#[test]
fn a_model_answer_is_shown_only_while_its_part_passes() {
    let course = two_parts();
    let file = course.path("work/tiny/tiny.rs");
    course.run(&["solution"]).assert().code(1).stdout(contains("No part of tiny passes yet"));
    course.run(&["solution", "duble"]).assert().code(2).stderr(contains("did you mean `double`?"));

    replace_in(&file, "todo!()", "2 * x");
    let shown = stdout(&mut course.run(&["solution"]), 0);
    assert!(shown.contains("x + x") && shown.contains("Shifts.") && shown.contains("x << 1"), "{shown}");
    assert!(!shown.contains("halve"), "{shown}");
    course.run(&["solution", "halve"]).assert().code(1).stdout(contains("`halve` does not pass yet"));

    replace_in(&file, "2 * x", "3 * x");
    assert!(!stdout(&mut course.run(&["solution", "double"]), 1).contains("x + x"));
}

#[test]
fn a_course_can_turn_model_answers_off() {
    let course = two_parts();
    let manifest = course.path("checks/tiny/kata.toml");
    write(course.path("work/tiny/tiny.rs"), REFERENCE);
    replace_in(&manifest, "format = 1", "format = 1\nshow_solutions = false");
    course.run(&["solution"]).assert().code(3).stderr(contains("`show_solutions` needs `format = 2`"));
    replace_in(&manifest, "format = 1", "format = 2");
    course
        .run(&["solution"])
        .assert()
        .code(1)
        .stdout("Your instructor has turned off the model answers of tiny.\n");
    assert!(!stdout(&mut course.run(&["check"]), 0).contains("solution"));
}

#[test]
fn a_copy_with_only_hidden_checks_has_no_model_answer_and_claims_no_pass() {
    let course = Tiny::new(REFERENCE, "double", &[("2", "4")]);
    course.add_to_manifest("hidden = true\n");
    course.run(&["export", "student", "--out", "copy"]).assert().success();
    let copy = course.path("copy");
    replace_in(copy.join("tiny/tiny.rs"), "todo!()", "3 * x");
    kata(&copy).arg("solution").assert().code(1).stdout(contains("has no solutions"));
    let report = stdout(kata(&copy).arg("check"), 0);
    assert!(report.contains("No check was run"), "{report}");
    assert!(!report.contains("passes") && !report.contains("Well done"), "{report}");
    assert!(!stdout(kata(&copy).arg("list"), 0).contains("done"));
}

#[test]
fn the_welcome_comes_once_and_the_ending_after_each_kata_and_after_all() {
    let folder = crate::course_files::starters(&["first", "second"]);
    let run = |args: &[&str]| stdout(kata(folder.path()).args(args).args(["--course", "course"]), 0);
    let solve = |id: &str| {
        let solution = read(folder.path().join(format!("course/solutions/{id}/{id}.rs")));
        write(folder.path().join(format!("work/{id}/{id}.rs")), solution);
    };
    assert!(run(&[]).contains("Welcome!"));
    assert!(!run(&[]).contains("Welcome!"));

    solve("first");
    let ending = run(&["check", "first"]);
    assert!(
        ending.contains("You have finished first.") && ending.contains("The next kata is second"),
        "{ending}"
    );
    assert!(!run(&["check", "first", "--only", "count_vowels"]).contains("finished"));
    solve("second");
    assert!(run(&["check", "second"]).contains("You have finished all 2 katas."));
}
