//! Inside a course's folder, that course is the default.

use crate::support::*;
use predicates::prelude::*;
use predicates::str::contains;

fn tiny() -> Tiny {
    Tiny::new("fn next(n: u32) -> u32 { n + 1 }", "next", &[("1", "2"), ("5", "6")])
}

#[test]
fn commands_find_the_course_from_any_of_its_folders() {
    let course = tiny();
    let run = |folder: &str, words: &str| kata(&course.path(folder)).args(words.split(' ')).assert();
    run("", "check solutions/tiny").success();
    run("solutions/tiny", "check").success();
    run("checks", "verify tiny").success();
    run("checks/tiny", "new second --from tiny").success();
    assert!(course.path("checks/second/kata.toml").is_file());
    run("checks", "export student --kata tiny --out ../handout").success();
    run("", "init").success();
    assert!(course.path("work/tiny/tiny.rs").is_file());
}

#[test]
fn a_work_folder_and_a_clone_keep_their_katas() {
    let (course, elsewhere) = (tiny(), tempfile::TempDir::new().unwrap());
    kata(elsewhere.path()).arg("init").arg(course.path("work")).assert().success();
    let shipped = || contains("lotto").and(contains("tiny").not());
    for folder in ["", "work", "work/lotto"] {
        kata(&course.path(folder)).arg("list").assert().success().stdout(shipped());
    }
    kata(&course.path("")).args(["check", "solutions/tiny"]).assert().success();

    let clone = tiny();
    write(clone.path("skeleton/.originals.toml"), "format = 1\n[digests]\n");
    kata(&clone.path("")).args(["verify", "tiny"]).assert().code(2).stderr(contains("no kata `tiny`"));
}

#[test]
fn a_class_run_names_its_kata_and_a_regrade_keeps_it() {
    let (course, class) = (course_with("racquetball"), Class::of(&[("s1", RIGHT_GAME_OVER)]));
    replace_in(
        course.path().join("checks/racquetball/kata.toml"),
        "\"print_summary\"\npoints = 10",
        "\"print_summary\"\npoints = 3",
    );
    let own = format!("from the course in {}", dunce::canonicalize(course.path()).unwrap().display());
    let inside = course.path().join("checks");
    let grade = |folder: &std::path::Path| {
        let mut grade = kata(folder);
        grade.arg("grade").arg(class.path("class")).arg("--out").arg(class.path("out"));
        stdout(grade.args(["--kata", "racquetball", "--only", "print_summary"]), 0)
    };
    let regrade = |folder: &std::path::Path| stdout(kata(folder).arg("regrade").arg(class.path("out")), 0);

    assert!(grade(&inside).contains(&own));
    assert!(regrade(class.folder.path()).contains(&own));
    assert_eq!(class.table("grades.csv", &["score"]), ["3"]);

    assert!(grade(class.folder.path()).contains("that ships with the grader"));
    assert!(regrade(&inside).contains("that ships with the grader"));
    assert_eq!(class.table("grades.csv", &["score"]), ["10"]);
}
